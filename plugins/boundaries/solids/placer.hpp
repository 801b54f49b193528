#pragma once
#include <deque>
#include <sphagnum/solid_mover.hpp>

#include "many_bodies.hpp"
#include "placing.hpp"

namespace sphagnum {

/// What the mover of a scene and those of its levels share. It fills the walls and bodies of one context, and
/// keeps their particles where their poses put them.
class Placer : public SolidMover {
 public:
  explicit Placer(Context& context) : context_(context), placed_time_(context.time) {}

  void describe(Group& group, const Options& keys) override;
  void arrange(Group& group, Region& region) override;
  Shape::Particles fill_many(Group& group, const std::function<Filled(const Region&)>& fill) override;
  void adopt(Group& group, std::vector<Vector>& positions) override;
  void declare() override;

  bool moves(const Group& group) const override;
  Pose pose(const Group& group) const override;
  Pose centered_pose(const Group& group) const override;
  Inertia inertia(const Group& body) const override { return solid_of(body).inertia; }
  bool holds_many(const Group& group) const override;
  std::vector<Inertia> inertias(const Group& group) const override;

  void watch_load(Group& group) override;
  bool watches(const Group& group) const override { return solid_of(group).is_watched(); }
  bool has_load(const Group& group) const override;
  Load load(const Group& group) const override;

  /// One for each group. Bodies come first, and then walls, as the kernels take them.
  const std::vector<Solid>& solids() const { return solids_; }
  std::size_t index_of(const Group& group) const;

 protected:
  const Solid& solid_of(const Group& group) const { return solids_[index_of(group)]; }
  std::size_t body_count() const;
  const RigidKernels& kernels() const;
  virtual bool has_joints() const { return false; }
  /// Adds the fluids' load on a solid, about the centre that `load` has.
  virtual void add_load(std::size_t index, Load& load) const;

  /// Gives the device the particles' arms, and frees the host's.
  void write_arms();
  /// Of a wall or body that has been put at a pose.
  double greatest_speed() const;
  /// Shortens a step so that a solid of this speed passes no particle unnoticed.
  double limit_by_speed(double longest, double speed) const;
  /// Bounds a solid's travel to a pose about its centre, and lists it unless it is there already.
  void note_pose(std::size_t index, Pose pose, std::vector<Placement>& placements);

  Context& context_;
  std::vector<Solid> solids_;
  /// From `prepare` on.
  std::optional<Array> frames_;
  /// Where each solid with a motion was last put, and the time of the solids' particles.
  std::vector<std::optional<Pose>> placed_;
  double placed_time_;

 private:
  std::deque<ManyBodies> copied_walls_;
  mutable std::optional<RigidKernels> kernels_;
};

}  // namespace sphagnum
