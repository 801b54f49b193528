#pragma once
#include <memory>

#include "face_gauge.hpp"
#include "harmonic_sum.hpp"
#include "sea.hpp"

namespace sphagnum {

/// The travel of a paddle's face at the still level that makes a sea. Times count from its start.
class Stroke {
 public:
  virtual ~Stroke() = default;

  virtual Travel at(double time) const = 0;
  /// What the gauge reads if nothing comes back. `travel` is the paddle's whole travel, which carries the
  /// gauge.
  virtual double expected_elevation(double time, double travel) const = 0;
  /// The farthest back and forth that it goes in a run of that duration.
  virtual std::pair<double, double> range(double duration) const = 0;
};

/// `gauge` is null unless the paddle absorbs. It need not outlive the call.
std::unique_ptr<Stroke> harmonic_stroke(const Flume& flume, const Sea& sea, double ramp, bool is_second_order,
                                        const FaceGauge* gauge);
std::unique_ptr<Stroke> solitary_stroke(const Flume& flume, double height, const FaceGauge* gauge);

}  // namespace sphagnum
