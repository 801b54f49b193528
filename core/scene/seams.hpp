#pragma once
#include <map>

#include "scene.hpp"

namespace sphagnum {

/// Finds the rows of particles whose two ends meet across a periodic edge. If the period is no whole number
/// of spacings, they leave a gap there, or overlap.
class Seams {
 public:
  Seams(const Context& context, const Scene& scene);

  /// Takes this rank's particles of one shape, before they are wrapped into the periodic ranges. Collective.
  void add(const Group& group, std::span<const Vector> positions);
  /// Collective.
  void refuse_misfits() const;

 private:
  /// The axis that a row runs along; which groups it may hold; and its cell on the two other axes.
  using Row = std::array<std::int64_t, 4>;
  struct Ends {
    double low;
    double high;
    /// The index of a group in it.
    std::size_t group;
  };
  using Rows = std::map<Row, Ends>;

  static void lengthen(Rows& rows, const Row& row, const Ends& ends);

  const Context& context_;
  const Scene& scene_;
  /// Those whose period is no whole number of spacings.
  std::vector<std::size_t> axes_;
  Rows rows_;
};

}  // namespace sphagnum
