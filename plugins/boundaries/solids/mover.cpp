// Moves a scene's walls and bodies: by their motions, by their loads, or as a host steers them.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <sphagnum/internal/levels.hpp>

#include "attachments.hpp"
#include "body_keys.hpp"
#include "built_in_plugins.hpp"
#include "force.hpp"
#include "joint_stages.hpp"
#include "jumps.hpp"
#include "level_mover.hpp"
#include "motion.hpp"
#include "resumed_motion.hpp"
#include "runaway.hpp"
#include "shared_structs.hpp"

namespace sphagnum {
namespace {

/// In a refined scene the levels have the solids' particles. Their movers follow this one, and find the
/// loads.
class Mover : public Placer, public LeadingMover {
 public:
  explicit Mover(Context& context) : Placer(context), joints_(context), body_time_(context.time) {}

  std::unique_ptr<LevelMover> make_follower(Context& level) const {
    return std::make_unique<LevelMover>(level, *this, std::bind_front(&Mover::pose_at, this));
  }

  void describe(Group& group, const Options& keys) override {
    Placer::describe(group, keys);
    if (!keys.has("motion")) return;
    auto [motion, rows] = read_motion(context_, keys.setting("motion"));
    set_motion(group, std::move(motion), keys.where("motion"));
    solids_[index_of(group)].motion_rows = std::move(rows);
  }

  void set_motion(Group& group, Motion motion, const Location& where) override {
    if (!frames_) stage_on_levels(context_).is_repeated = false;
    Solid& solid = solids_[index_of(group)];
    const auto refuse = [&](const std::string& why) { refuse_motion(group, where, why); };
    if (group.kind() == GroupKind::fluid || solid.is_body())
      refuse(fmt::format("a {} moves by itself. Make it a wall, or give it a velocity under 'initial'",
                         name_of(group.kind())));
    if (group.kind() == GroupKind::deformable) refuse("it deforms. Move the wall that bears it");
    refuse_sliding(solid, where);
    if (frames_ && !solid.motion) refuse("it had none when the scene was loaded");
    if (!frames_ && solid.motion)
      refuse(fmt::format("it has one from {} already", solid.motion_where.text()));
    solid.motion = std::move(motion);
    solid.motion_where = where;
  }

  void steer(Group& group, const Pose& pose) override {
    const std::size_t index = index_of(group);
    Solid& solid = solids_[index];
    if (const std::optional<std::string> flaw = flaw_of(pose, group.dimensions()))
      refuse_motion(group, {}, *flaw);
    if (solid.is_body()) {
      runaway_.forget();
      bodies_->set_pose(solid, about(solid.center, pose));
      group.position().edit();
      return place_one(index);
    }
    if (!solid.moves()) {
      if (is_refined(context_))
        refuse_motion(
            group, {},
            "the levels have only parts of a wall that stands still. Give it a 'motion' in the scene");
      loosen(context_, solid);
      placed_[index] = about(solid.center, {});
    }
    solid.steering = {pose, context_.time};
    place_one(index);
  }

  Pose pose(const Group& group) const override {
    const Solid& solid = solids_[index_of(group)];
    if (solid.many) return about(solid.center, {});
    if (solid.is_body() && bodies_) return bodies_->poses(solid)[0];
    if (solid.is_body() && group.size() > 0) {
      const auto [velocity, spin] =
          initial_motion(context_, solid, solid.arms, group.field("velocity").read_vectors());
      return {.pivot = solid.center,
              .center = solid.center,
              .velocity = to_vector(velocity),
              .angular_velocity = to_vector(spin)};
    }
    return Placer::pose(group);
  }

  std::vector<Pose> poses(const Group& group) const override {
    return holds_many(group) && bodies_ ? bodies_->poses(solids_[index_of(group)]) : Solids::poses(group);
  }

  void attach(Group& solid, const std::string& name, Attachment& attachment) override {
    stage_on_levels(context_).is_repeated = false;
    attachments_.add(solid, name, attachment);
  }

  Joints& joints() { return joints_; }

  void prepare() override {
    for (const Context* level : levels_of(context_))
      followers_.push_back(&dynamic_cast<LevelMover&>(level->solids()));
    for (std::size_t index = 0; index < body_count() && !followers_.empty(); ++index)
      weigh_as(solids_[index], followers_.back()->solids()[index]);
    frames_ = frames_at_rest(context_, solids_);
    if (body_count() > 0) bodies_.emplace(context_, solids_, joints_);
    attachments_.prepare(solids_);
    for (const Solid& solid : solids_) {
      if (solid.is_driven_wall()) refuse_jumps(context_, solid);
    }
    write_arms();
  }

  double step_share() const override { return bodies_ ? bodies_->step_share() : 1; }

  double limit_step(double longest) override {
    double speed = greatest_speed();
    for (std::size_t index = 0; bodies_ && index < body_count(); ++index)
      speed = std::max(speed, bodies_->bounds()[index].speed);
    longest = limit_by_speed(longest * step_share(), speed);
    for (std::size_t index = 0; index < solids_.size(); ++index) {
      if (solids_[index].is_driven_wall() && placed_[index])
        longest = follow_motion(context_, solids_[index], *placed_[index], longest);
    }
    return bodies_ ? bodies_->limit_step(attachments_.limit_step(longest), speed) : longest;
  }

  void place(double time) override {
    std::vector<Placement> placements;
    for (std::size_t index = 0; index < solids_.size(); ++index) {
      if (solids_[index].moves()) note_move(index, time, placements);
    }
    if (bodies_) attachments_.fetch_poses(*bodies_);
    queue(std::move(placements), time);
    placed_time_ = time;
  }

  void end_step(double step, const Array& results, std::size_t first) override {
    for (Solid& solid : solids_) {
      if (solid.watch == Solid::Watch::host_soon) solid.watch = Solid::Watch::host;
    }
    attachments_.follow(placed_time_, bodies_ ? &*bodies_ : nullptr, body_time_);
    if (!bodies_) return;
    const Device::Timer timer(context_.device, "solids");
    bodies_->advance(kernels(), *frames_, step, placed_time_ == context_.time, results, first);
    body_time_ = context_.time;
  }

  void lead(double step) override {
    place(context_.time);
    for (std::size_t index = 0; index < body_count(); ++index) {
      Load sum;
      for (const LevelMover* level : followers_) {
        const Load own = level->body_load(index, context_.time);
        sum = {sum.force + own.force, sum.torque + own.torque};
      }
      bodies_->give_load(solids_[index], sum);
    }
    Array results(context_.device, Scalar::uint32, bound_count());
    results.zero();
    end_step(step, results, 0);
    std::vector<double> bounds;
    for (const std::uint32_t bits : results.read<std::uint32_t>())
      bounds.push_back(std::bit_cast<float>(bits));
    take_bounds(bounds);
  }

  std::size_t bound_count() const override { return 3 * body_count(); }

  void take_bounds(std::span<const double> bounds) override {
    std::vector<Bodies::Bounds> taken;
    for (std::size_t body = 0; 3 * body < bounds.size(); ++body) {
      if (!std::isfinite(bounds[3 * body] + bounds[3 * body + 1]))
        throw Error(fmt::format("the run has blown up: the motion of the body '{}' is no longer finite",
                                solids_[body].group->name()));
      if (bounds[3 * body + 2] > 0.9) {
        throw Error(fmt::format(
            "the body '{}' is being crushed into another solid; leave it room beside walls that move",
            solids_[body].group->name()));
      }
      runaway_.look(context_, *solids_[body].group, bounds[3 * body]);
      taken.push_back({bounds[3 * body], bounds[3 * body + 1], bounds[3 * body + 2]});
    }
    if (bodies_) bodies_->end_step(std::move(taken));
    // The scheme has taken its rates at the step's start.
    if (placed_time_ != context_.time) place(context_.time);
  }

  void keep(const State& state) override {
    state.keep("frames", *frames_);
    if (state.is_restoring()) runaway_.forget();
    if (bodies_) bodies_->keep(state.part("bodies"));
    joints_.keep(state.part("joints"));
    attachments_.keep(state.part("attachments"));
    body_time_ = placed_time_ = context_.time;
    for (std::size_t index = 0; index < solids_.size(); ++index) {
      keep_host_changes(state, index);
      keep_place(context_, solids_[index], state.part("places"));
      if (state.is_restoring()) declare_solid_fields(context_, solids_[index]);
    }
  }

  void resume(const State& state) override {
    for (std::size_t index = 0; index < solids_.size(); ++index) {
      Solid& solid = solids_[index];
      if (!solid.motion || solid.steering) continue;
      const bool has_changed = resume_motion(context_, solid, state.part("places"));
      if (has_changed) place_one(index);
      placed_[index] = about(solid.center, solid.motion(context_.time));
    }
    joints_.resume(state.part("joints"));
  }

 private:
  bool has_joints() const override { return !joints_.all().empty(); }

  void add_load(std::size_t index, Load& load) const override {
    if (followers_.empty()) return Placer::add_load(index, load);
    for (const LevelMover* level : followers_) {
      const Load own = level->load(*level->solids()[index].group);
      load.force = load.force + own.force;
      load.torque = load.torque + own.torque + cross(own.center - load.center, own.force);
    }
  }

  /// A body goes on with its last accelerations.
  Pose pose_at(std::size_t index, double time) const {
    const Solid& solid = solids_[index];
    if (!solid.is_body()) return solid.driven_pose(time);
    return bodies_ ? Steering{bodies_->poses(solid)[0], body_time_}.at(time) : about(solid.center, {});
  }

  void keep_host_changes(const State& state, std::size_t index) {
    Solid& solid = solids_[index];
    const State own = state.part("host").part(solid.group->name());
    if (state.is_restoring()) {
      solid.steering = own.has("steering") ? std::optional(Steering{}) : std::nullopt;
      placed_[index].reset();
    }
    if (solid.steering) {
      solid.steering->keep(own.part("steering"));
      own.keep("longest_arm", solid.longest_arm);
      if (state.is_restoring()) placed_[index] = about(solid.center, solid.steering->at(context_.time));
    }
    if (solid.watch != Solid::Watch::scene) {
      std::optional<bool> is_met;
      if (solid.watch != Solid::Watch::none) is_met = solid.watch == Solid::Watch::host;
      own.keep("has_load", is_met);
      solid.watch = !is_met ? Solid::Watch::none : *is_met ? Solid::Watch::host : Solid::Watch::host_soon;
    }
  }

  void queue(std::vector<Placement> placements, double time) const {
    // The levels have the particles of solids, so only the frames are needed, for bodies and their contacts.
    for (Placement& placement : placements)
      placement.moves_particles = followers_.empty() || placement.solid->group->kind() == GroupKind::points;
    if (!bodies_)
      std::erase_if(placements, [](const Placement& placement) { return !placement.moves_particles; });
    if (placements.empty()) return;
    queue_placements(kernels(), std::move(placements), *frames_, bodies_ ? &bodies_->states() : nullptr,
                     time - body_time_);
  }

  void place_one(std::size_t index) {
    std::vector<Placement> placements;
    note_move(index, context_.time, placements);
    queue(std::move(placements), context_.time);
  }

  /// Bounds a solid's travel to where it is at that time, and lists it unless it is there already.
  void note_move(std::size_t index, double time, std::vector<Placement>& placements) {
    const Solid& solid = solids_[index];
    if (solid.is_body() && bodies_) {
      const Bodies::Bounds& bounds = bodies_->bounds()[index];
      solid.group->add_travel(
          1.0001 * std::abs(time - placed_time_) *
          (bounds.speed + (std::max(time, placed_time_) - body_time_) * bounds.acceleration));
      return placements.push_back({&solid});
    }
    note_pose(index, about(solid.center, solid.driven_pose(time)), placements);
  }

  /// Those of a refined scene's levels.
  std::vector<const LevelMover*> followers_;
  Joints joints_;
  Attachments attachments_;
  std::optional<Bodies> bodies_;
  RunawayWatch runaway_;
  /// The time of the bodies' states.
  double body_time_;
};

}  // namespace

Joints& joints_of(const Context& context, const Location& where) {
  if (auto* mover = dynamic_cast<Mover*>(&context.solids())) return mover->joints();
  throw InputError(where,
                   "a plugin moves this scene's solids, and knows no joints; leave out the one or the other");
}

void add_solids(Registry& registry) {
  registry.make_solids = [](Context& context) -> std::unique_ptr<SolidMover> {
    if (const Context* scene = scene_of(context))
      return dynamic_cast<const Mover&>(scene->solids()).make_follower(context);
    return std::make_unique<Mover>(context);
  };
  registry.add(force_stage());
  add_joint_stages(registry);
}

}  // namespace sphagnum
