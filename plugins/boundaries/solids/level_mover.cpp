#include "level_mover.hpp"

#include <sphagnum/internal/levels.hpp>

#include "loads.hpp"

namespace sphagnum {

void LevelMover::describe(Group& group, const Options& keys) {
  Placer::describe(group, keys);
  Solid& solid = solids_[index_of(group)];
  const std::size_t index = leader_.index_of(scene_of(context_)->group({group.name()}));
  const Solid& led = leader_.solids()[index];
  if (led.is_watched()) solid.watch = Solid::Watch::scene;
  if (led.moves()) solid.motion = [this, index](double time) { return led_pose_(index, time); };
}

void LevelMover::prepare() {
  for (const Solid& body : std::span(solids_).first(body_count()))
    loads_.emplace_back(skin_of(context_, body, outer_arms(context_.world, body)), context_.time);
  frames_ = frames_at_rest(context_, solids_);
  write_arms();
}

double LevelMover::step_share() const {
  double share = 1;
  for (const LevelLoad& load : loads_) share = std::min(share, load.step_share());
  return share;
}

double LevelMover::limit_step(double longest) {
  return limit_by_speed(longest * step_share(), greatest_speed());
}

void LevelMover::place(double time) {
  std::vector<Placement> placements;
  for (std::size_t index = 0; index < solids_.size(); ++index) {
    const Solid& solid = solids_[index];
    if (!solid.moves()) continue;
    const Pose pose = about(solid.center, solid.driven_pose(time));
    note_pose(index, solid.is_body() ? loads_[index].shown(pose) : pose, placements);
  }
  if (!placements.empty()) queue_placements(kernels(), std::move(placements), *frames_, nullptr, 0);
  placed_time_ = time;
}

void LevelMover::take_bounds(std::span<const double> /*bounds*/) {
  for (std::size_t index = 0; index < loads_.size(); ++index) note_load(index);
  // The scheme has taken its rates at the step's start.
  if (placed_time_ != context_.time) place(context_.time);
}

void LevelMover::note_load(std::size_t index) {
  const Solid& body = solids_[index];
  const Pose& pose = *placed_[index];
  std::vector<LoadSource> sources = reactions_on(context_, body);
  const std::optional<LoadSource> pushes = pushes_on(body);
  if (pushes && owns_place(context_, pose.center)) sources.push_back(*pushes);
  Load load;
  add_loads(kernels(), context_, sources, *frames_, load);
  const Vector center = pose.moved(leader_.solids()[index].center);
  load.torque = load.torque + cross(pose.center - center, load.force);
  loads_[index].note(placed_time_, load, pose);
}

void LevelMover::keep(const State& state) {
  state.keep("frames", *frames_);
  placed_time_ = context_.time;
  for (std::size_t index = 0; index < solids_.size(); ++index) {
    const State own = state.part("followed").part(solids_[index].group->name());
    if (index < loads_.size()) loads_[index].keep(own);
    if (!solids_[index].moves()) continue;
    Steering placed{placed_[index].value_or(Pose{}), placed_time_};
    placed.keep(own.part("placed"));
    placed_[index] = placed.pose;
  }
}

}  // namespace sphagnum
