#pragma once
#include <sphagnum/neighbor_lists.hpp>

/// Gradients of reals with any number of components. A row of the result holds the gradient of the first
/// component, then that of the second, and so on.
namespace sphagnum {

/// At each point, from its neighbours within `radius`, by weighted least squares as in the stage `gradient`.
/// It is exact for linear values, and zero along a direction in which the neighbours do not spread. `values`
/// has a row for each point, in the points' type. Waits.
Array cloud_gradient(const Array& points, const Array& values, double radius, const Period& period = {});

/// At each node of a regular 2-D or 3-D volume, whose rows run along x first. Differences are of second
/// order: central inside, and one-sided at the edges. Across two nodes they are of first order, and across
/// one zero. `nodes` and `spacing` have an entry for each axis.
Array volume_gradient(const Array& values, const std::vector<std::size_t>& nodes,
                      const std::vector<double>& spacing);

}  // namespace sphagnum
