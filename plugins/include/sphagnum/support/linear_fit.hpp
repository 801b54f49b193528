#pragma once
#include <sphagnum/kernel.hpp>
#include <sphagnum/neighbor_lists.hpp>

namespace sphagnum {

/// Fits planes to values on a cloud, by weighted least squares over the points within a radius of each place.
/// The arrays must outlive it.
class LinearFit {
 public:
  struct Planes {
    Array values;
    Array gradients;
  };

  /// Without `places`, the planes lie at the points themselves, and pass through their values.
  LinearFit(const Array& points, const Array* places, double radius, const Period& period);

  /// For each place, how many points its plane rests on. Where one of `places` lies outside the cloud, this
  /// is zero and the plane is NaN.
  const Array& counts() const { return counts_; }
  /// `values` has a row for each point, in the points' type.
  Planes planes(const Array& values) const;

 private:
  void launch(const std::string& kernel, int components, std::vector<Argument> arguments) const;

  const Array& points_;
  const Array* places_;
  double radius_;
  Period period_;
  NeighborLists lists_;
  Array counts_;
  Array centers_;
  Array inverses_;
};

}  // namespace sphagnum
