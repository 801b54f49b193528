#pragma once
#include <sphagnum/stage.hpp>

namespace sphagnum {

/// The held particles of an elastic group, and the solid that carries them. A group with no `clamp` has one
/// that holds nothing.
class Clamp {
 public:
  Clamp(Context& context, Group& group);

  /// The group is filled: marks the particles that are held.
  void place();
  /// Gives the scheme the clamp's motion over the step that ends now.
  void drive(double step);
  void keep(const State& state);

  bool is_on_body() const { return carrier_ != nullptr && carrier_->kind() == GroupKind::body; }
  /// The most sub-steps to a step for which a body can answer the solid that it carries.
  double most_sub_steps() const { return most_sub_steps_; }

 private:
  void give_motion(const Pose& motion, const std::array<Vector, 3>& turning) const;
  Pose carrier_pose() const;
  void weigh_against_body(std::span<const Vector> points, std::span<const double> held);

  Context& context_;
  Group& group_;
  const Options& keys_;
  Region region_;
  const Group* carrier_ = nullptr;
  /// How the names of its variables begin.
  std::string prefix_;
  /// Where the held particles are, as a pose of the carrier's shapes.
  Pose pose_;
  double most_sub_steps_ = std::numeric_limits<double>::infinity();
};

}  // namespace sphagnum
