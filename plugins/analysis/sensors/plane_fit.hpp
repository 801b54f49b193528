#pragma once
#include <sphagnum/options.hpp>

namespace sphagnum {

struct Sample {
  /// In radii.
  Vector offset;
  double weight;
  std::span<const double> values;
};

/// For each of the samples' values, its least-squares plane at the offset zero. The slope counts times
/// `trust`, and only as far as the samples bear it: not across a thin sheet, nor where they are mostly noise.
/// What is left is the weighted mean.
std::vector<double> fit_planes(std::span<const Sample> samples, double trust);

}  // namespace sphagnum
