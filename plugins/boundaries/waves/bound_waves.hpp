#pragma once
#include <Eigen/Core>
#include <map>

#include "harmonic_sum.hpp"

namespace sphagnum {

/// What each pair of a sea's harmonics adds at the second order, at the sum and at the difference of their
/// frequencies. A sea has a hundred thousand pairs. So they are summed only at the nodes of a grid in time,
/// as the coefficients of a cubic B-spline.
class BoundWaves {
 public:
  /// The travel with which a piston that reaches the bed makes them, and no free waves beside them.
  static BoundWaves piston_travel(const Flume& flume, std::span<const Harmonic> sea, double peak_frequency,
                                  double share);
  /// Their elevation at a distance from the paddle.
  static BoundWaves elevation(const Flume& flume, std::span<const Harmonic> sea, double peak_frequency,
                              double share, double distance);

  Travel at(double time) const;

 private:
  /// `sea` has the elevations amplitude cos(frequency t + phase). `share` multiplies the result.
  BoundWaves(const Flume& flume, std::span<const Harmonic> sea, double peak_frequency, double share,
             std::optional<double> distance);
  double coefficient(std::int64_t node) const;

  bool is_travel_;
  double interval_;
  std::vector<Harmonic> sea_;
  /// With the vectors c and s of the harmonics' cosines and sines, a travel is s' first c, and an elevation
  /// is c' first c + s' second s.
  Eigen::MatrixXf first_;
  Eigen::MatrixXf second_;
  mutable std::map<std::int64_t, double> coefficients_;
};

}  // namespace sphagnum
