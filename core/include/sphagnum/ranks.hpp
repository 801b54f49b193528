#pragma once
#include <cstring>
#include <functional>
#include <span>
#include <sphagnum/array.hpp>

namespace sphagnum {

/// The processes that share one simulation; by default this one alone. From `max` on, calls are
/// collective: every rank makes them, in the same order.
class Ranks {
 public:
  class Transport;

  Ranks() = default;
  explicit Ranks(std::shared_ptr<Transport> transport);

  std::size_t index() const;
  std::size_t count() const;
  bool is_split() const { return transport_ != nullptr; }
  /// As the constructor of Device, but the ranks of a node take its GPUs in turn.
  Device device(std::string_view choice = {}, CodeForm form = CodeForm::automatic) const;

  /// Item by item.
  std::vector<double> max(std::vector<double> values) const;
  double max(double value) const { return is_split() ? max(std::vector{value})[0] : value; }
  double min(double value) const { return -max(-value); }
  bool any(bool value) const { return max(value ? 1.0 : 0.0) > 0; }
  /// In the order of the ranks, so that the bits never depend on timing.
  std::vector<double> sum(std::vector<double> values) const;
  std::size_t sum(std::size_t value) const;
  /// The sum over the ranks before this one.
  std::size_t sum_before(std::size_t value) const;
  /// The values of all ranks, one rank after another.
  template <class T>
    requires std::is_trivially_copyable_v<T>
  std::vector<T> join(std::vector<T> values) const {
    if (!is_split()) return values;
    return from_bytes<T>(join_bytes(std::as_bytes(std::span(values))));
  }
  /// The same for the first rank, and nothing for the others.
  template <class T>
    requires std::is_trivially_copyable_v<T>
  std::vector<T> collect(std::vector<T> values) const {
    if (!is_split()) return values;
    return from_bytes<T>(collect_bytes(std::as_writable_bytes(std::span(values))));
  }
  /// The text of the first rank that has one.
  std::string first(std::string text) const;

  /// Runs `work` on all ranks. If it throws on any, it throws the first one's error on all, and none is left
  /// waiting in a collective call.
  void together(const std::function<void()>& work) const;

  /// Internal to the library. It is collective, and makes sure that no rank has failed.
  Transport& transport() const;

 private:
  template <class T>
  static std::vector<T> from_bytes(const std::vector<std::byte>& bytes) {
    std::vector<T> values(bytes.size() / sizeof(T));
    if (!bytes.empty()) std::memcpy(static_cast<void*>(values.data()), bytes.data(), bytes.size());
    return values;
  }
  std::vector<std::byte> join_bytes(std::span<const std::byte> bytes) const;
  std::vector<std::byte> collect_bytes(std::span<std::byte> bytes) const;

  std::shared_ptr<Transport> transport_;
};

/// Where the part of rank `index` begins, if `size` items are dealt out in order.
inline std::size_t start_of_part(std::size_t size, std::size_t index, std::size_t parts) {
  return size / parts * index + size % parts * index / parts;
}

/// This rank's part of 0, 1, ..., `size` - 1, as indices.
Array part_of_sequence(const Device& device, std::size_t size, const Ranks& ranks);

}  // namespace sphagnum
