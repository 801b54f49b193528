#pragma once
// What stages add to the frames of `vtk`, beside the groups. Internal to the library.
#include <sphagnum/context.hpp>

namespace sphagnum {

/// Straight segments between points in the scene's coordinates, with one number at each point.
struct Segments {
  std::vector<Vector> points;
  /// Two for each segment.
  std::vector<std::uint32_t> ends;
  std::vector<double> values;
};

struct Drawing {
  /// Of its files, and of the array of its values.
  std::string name;
  std::string array;
  std::function<Segments()> draw;
};

/// A stage's constructor may add one.
std::vector<Drawing>& drawings_of(const Context& context);

}  // namespace sphagnum
