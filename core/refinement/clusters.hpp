#pragma once
#include "families.hpp"

namespace sphagnum {

/// The children of one family, as indices into a list of particles.
class Children {
 public:
  /// Cut cells may give a parent more than twice the usual eight.
  static constexpr std::size_t room = 23;

  bool is_full() const { return count_ == room; }
  bool empty() const { return count_ == 0; }
  std::size_t size() const { return count_; }
  const std::uint32_t* begin() const { return indices_.data(); }
  const std::uint32_t* end() const { return begin() + count_; }
  void add(std::uint32_t index) { indices_.at(count_++) = index; }
  void remove(std::uint32_t index) { *std::ranges::find(indices_, index) = indices_.at(--count_); }

 private:
  std::array<std::uint32_t, room> indices_{};
  std::uint32_t count_ = 0;
};

/// The mass of some particles, and their centre of mass.
struct Bulk {
  double mass = 0;
  Vector center{};
};
Bulk bulk_of(const Children& children, std::span<const Relative> particles, const Vector& periods);

/// Keeps the fine fluid inside an edge in compact clusters, each with the mass of a parent. A flow shears
/// them apart, and brings particles that are in none. `clusters` keep their indices, and may become empty;
/// new ones are appended. `free` are the particles that are in none, in an order that does not depend on the
/// ranks. Returns whether anything has changed.
bool regroup(const EdgeSite& site, std::span<const Relative> particles, std::span<const std::uint32_t> free,
             std::vector<Children>& clusters);

}  // namespace sphagnum
