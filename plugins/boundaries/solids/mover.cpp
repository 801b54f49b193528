// Keeps the particles of walls and bodies where their motions put them.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <sphagnum/internal/large_vector.hpp>
#include <sphagnum/internal/levels.hpp>
#include <sphagnum/solid_mover.hpp>

#include "attachments.hpp"
#include "body_keys.hpp"
#include "built_in_plugins.hpp"
#include "force.hpp"
#include "joint_stages.hpp"
#include "jumps.hpp"
#include "level_load.hpp"
#include "loads.hpp"
#include "many_bodies.hpp"
#include "motion.hpp"
#include "placing.hpp"
#include "resumed_motion.hpp"
#include "runaway.hpp"
#include "shared_structs.hpp"

namespace sphagnum {
namespace {

/// In a refined scene, the scene's mover steps the bodies, and those of the levels follow it. They place
/// their own particles, and find the loads.
class Mover : public SolidMover, public LeadingMover {
 public:
  explicit Mover(Context& context)
      : context_(context),
        leader_(scene_of(context) != nullptr ? &dynamic_cast<Mover&>(scene_of(context)->solids()) : nullptr),
        joints_(context),
        body_time_(context.time),
        placed_time_(context.time) {}

  void describe(Group& group, const Options& keys) override {
    check_solid_keys(group, keys);
    // Bodies come first, and then walls, as the kernels take them.
    const auto place_in_order = [](const Group* of) {
      return of->kind() == GroupKind::body ? 0 : of->kind() == GroupKind::wall ? 1 : 2;
    };
    solids_.insert(std::ranges::upper_bound(solids_, place_in_order(&group), {},
                                            [&](const Solid& solid) { return place_in_order(solid.group); }),
                   {&group, keys});
    if (group.kind() == GroupKind::body && (keys.has("places") || is_separate(keys))) {
      solids_[index_of(group)].many = std::make_shared<ManyBodies>();
      group.declare({.name = body_number_name, .type = FieldType::integer, .where = group.where});
    }
    if (leader_ != nullptr) return follow_leader(index_of(group));
    if (!keys.has("motion")) return;
    auto [motion, rows] = read_motion(context_, keys.setting("motion"));
    set_motion(group, std::move(motion), keys.where("motion"));
    solids_[index_of(group)].motion_rows = std::move(rows);
  }

  void set_motion(Group& group, Motion motion, const Location& where) override {
    if (leader_ != nullptr) return;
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

  bool moves(const Group& group) const override {
    // The buffers of open boundaries are not among them.
    return index_of(group) < solids_.size() && solids_[index_of(group)].moves();
  }

  Pose pose(const Group& group) const override {
    const Solid& solid = solids_[index_of(group)];
    if (solid.many) return about(solid.center, {});
    if (solid.is_body() && bodies_) return bodies_->poses(solid)[0];
    if (solid.is_body() && group.size() > 0 && leader_ == nullptr) {
      const auto [velocity, spin] =
          initial_motion(context_, solid, solid.arms, group.field("velocity").read_vectors());
      return {.pivot = solid.center,
              .center = solid.center,
              .velocity = to_vector(velocity),
              .angular_velocity = to_vector(spin)};
    }
    return solid.motion || solid.steering ? solid.driven_pose(context_.time) : about(solid.center, {});
  }

  Pose centered_pose(const Group& group) const override {
    return about(solids_[index_of(group)].center, pose(group));
  }

  Inertia inertia(const Group& body) const override { return solids_[index_of(body)].inertia; }

  bool holds_many(const Group& group) const override {
    return index_of(group) < solids_.size() && solids_[index_of(group)].many != nullptr;
  }

  std::vector<Pose> poses(const Group& group) const override {
    return holds_many(group) && bodies_ ? bodies_->poses(solids_[index_of(group)]) : Solids::poses(group);
  }

  std::vector<Inertia> inertias(const Group& group) const override {
    return holds_many(group) ? solids_[index_of(group)].many->inertias() : Solids::inertias(group);
  }

  void attach(Group& solid, const std::string& name, Attachment& attachment) override {
    if (leader_ != nullptr) return;
    stage_on_levels(context_).is_repeated = false;
    attachments_.add(solid, name, attachment);
  }

  Joints& joints() { return joints_; }

  void watch_load(Group& group) override {
    Solid& solid = solids_[index_of(group)];
    if (solid.is_watched()) return;
    solid.watch = frames_ ? Solid::Watch::host_soon : Solid::Watch::scene;
    if (frames_) declare_solid_fields(context_, solid);
  }

  bool watches(const Group& group) const override { return solids_[index_of(group)].is_watched(); }

  bool has_load(const Group& group) const override {
    return watches(group) && solids_[index_of(group)].watch != Solid::Watch::host_soon;
  }

  Load load(const Group& group) const override {
    const Solid& solid = solids_[index_of(group)];
    if (!solid.is_watched())
      throw Error(fmt::format("no stage has asked for the load on '{}'", group.name()));
    // The rows of many bodies have their torques about the first one's centre.
    Load load{.center = solid.many ? poses(group)[0].center : pose(group).moved(solid.center)};
    for (const Mover* level : followers_) {
      const Load own = level->load(*level->solids_[index_of(group)].group);
      load.force = load.force + own.force;
      load.torque = load.torque + own.torque + cross(own.center - load.center, own.force);
    }
    if (followers_.empty()) add_loads(kernels(), context_, reactions_on(context_, solid), *frames_, load);
    if (!solid.many) return load;
    return {load.force, load.torque + cross(load.center - solid.center, load.force), solid.center};
  }

  void arrange(Group& group, Region& region) override {
    Solid& solid = solids_[index_of(group)];
    // A wall's copies are one solid, so only their shapes are kept.
    if (solid.many || solid.keys.has("places"))
      arrange_many(context_, solid.keys, solid.many ? *solid.many : copied_walls_.emplace_back(), region);
  }

  Shape::Particles fill_many(Group& group, const std::function<Filled(const Region&)>& fill) override {
    return fill_bodies(context_, solids_[index_of(group)], fill);
  }

  void adopt(Group& group, std::vector<Vector>& positions) override {
    Solid& solid = solids_[index_of(group)];
    if (!solid.moves() && !is_solid(group.kind())) return;
    solid.region = &context_.region(group);
    solid.shape = &true_shape_of(context_, group);
    std::vector<Vector> points = vector_with_room<Vector>(positions.size());
    for (const Vector& point : positions) points.push_back(unwrapped(context_.world, *solid.region, point));
    if (solid.motion) {
      const Pose start = solid.motion(context_.time);
      std::ranges::transform(points, positions.begin(),
                             [&](const Vector& point) { return start.moved(point); });
    }
    measure_solid(context_, solid, std::move(points));
    if (solid.is_body()) describe_body(context_, solid);
  }

  void declare() override {
    for (const Solid& solid : solids_) {
      declare_solid_fields(context_, solid);
      if (solid.many) add_force_sharing(context_, solid);
    }
  }

  void prepare() override {
    for (const Context* level : levels_of(context_))
      followers_.push_back(&dynamic_cast<Mover&>(level->solids()));
    for (std::size_t index = 0; index < solids_.size() && solids_[index].is_body(); ++index) {
      Solid& body = solids_[index];
      if (!followers_.empty()) weigh_as(body, followers_.back()->solids_[index]);
      if (leader_ != nullptr)
        level_loads_.emplace_back(skin_of(context_, body, outer_arms(context_.world, body)), context_.time);
    }
    frames_ = frames_at_rest(context_, solids_);
    if (has_bodies() && leader_ == nullptr) bodies_.emplace(context_, solids_, joints_);
    attachments_.prepare(solids_);
    placed_.resize(solids_.size());
    for (Solid& solid : solids_) {
      if (solid.is_driven_wall() && leader_ == nullptr) refuse_jumps(context_, solid);
      if (solid.moves()) write_own_axes(*solid.group, solid.arms);
      if (solid.many) write_body_fields(solid);
      if (solid.moves()) unfix_rates(solid);
      solid.arms = {};
    }
  }

  double step_share() const override {
    double share = bodies_ ? bodies_->step_share() : 1;
    for (const LevelLoad& load : level_loads_) share = std::min(share, load.step_share());
    return share;
  }

  double limit_step(double longest) override {
    longest *= step_share();
    double speed = 0;
    for (std::size_t index = 0; index < solids_.size(); ++index) {
      const Solid& solid = solids_[index];
      if (solid.is_body() && bodies_) speed = std::max(speed, bodies_->bounds()[index].speed);
      if (!placed_[index] || solid.group->kind() == GroupKind::points) continue;
      const Pose& pose = *placed_[index];
      speed = std::max(speed, length(pose.velocity) + length(pose.angular_velocity) * solid.longest_arm);
    }
    if (speed > 0) longest = std::min(longest, 0.25 * *context_.world.spacing / speed);
    for (std::size_t index = 0; index < solids_.size() && leader_ == nullptr; ++index) {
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
    for (std::size_t index = 0; index < solids_.size() && solids_[index].is_body(); ++index) {
      Load sum;
      for (const Mover* level : followers_) {
        const Load own = level->level_loads_[index].at(context_.time);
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

  std::size_t bound_count() const override {
    if (leader_ != nullptr) return 0;
    return 3 * static_cast<std::size_t>(std::ranges::count_if(solids_, &Solid::is_body));
  }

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
    for (std::size_t index = 0; index < level_loads_.size(); ++index) note_level_load(index);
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
    if (leader_ != nullptr) return keep_following(state);
    for (std::size_t index = 0; index < solids_.size(); ++index) {
      keep_host_changes(state, index);
      keep_place(context_, solids_[index], state.part("places"));
      if (state.is_restoring()) declare_solid_fields(context_, solids_[index]);
    }
  }

  void resume(const State& state) override {
    if (leader_ != nullptr) return;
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
  bool has_bodies() const { return solids_[0].is_body(); }

  std::size_t index_of(const Group& group) const {
    return static_cast<std::size_t>(std::ranges::find(solids_, &group, &Solid::group) - solids_.begin());
  }

  void follow_leader(std::size_t index) {
    Solid& solid = solids_[index];
    const std::size_t place = leader_->index_of(scene_of(context_)->group({solid.group->name()}));
    const Solid& led = leader_->solids_[place];
    if (led.is_watched()) solid.watch = Solid::Watch::scene;
    if (led.moves()) solid.motion = [this, place](double time) { return leader_->pose_at(place, time); };
  }

  /// A body goes on with its last accelerations.
  Pose pose_at(std::size_t index, double time) const {
    const Solid& solid = solids_[index];
    if (!solid.is_body()) return solid.driven_pose(time);
    return bodies_ ? Steering{bodies_->poses(solid)[0], body_time_}.at(time) : about(solid.center, {});
  }

  void note_level_load(std::size_t index) {
    const Solid& body = solids_[index];
    const Pose& pose = *placed_[index];
    std::vector<LoadSource> sources = reactions_on(context_, body);
    const std::optional<LoadSource> pushes = pushes_on(body);
    if (pushes && owns_place(context_, pose.center)) sources.push_back(*pushes);
    Load load;
    add_loads(kernels(), context_, sources, *frames_, load);
    const Vector center = pose.moved(leader_->solids_[index].center);
    load.torque = load.torque + cross(pose.center - center, load.force);
    level_loads_[index].note(placed_time_, load, pose);
  }

  void keep_following(const State& state) {
    for (std::size_t index = 0; index < solids_.size(); ++index) {
      const State own = state.part("followed").part(solids_[index].group->name());
      if (index < level_loads_.size()) level_loads_[index].keep(own);
      if (!solids_[index].moves()) continue;
      Steering placed{placed_[index].value_or(Pose{}), placed_time_};
      placed.keep(own.part("placed"));
      placed_[index] = placed.pose;
    }
  }

  const RigidKernels& kernels() const {
    if (!kernels_)
      kernels_.emplace(context_, static_cast<std::size_t>(std::ranges::count_if(solids_, &Solid::moves)),
                       std::ranges::any_of(solids_, [](const Solid& solid) { return solid.many != nullptr; }),
                       !joints_.all().empty());
    return *kernels_;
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
    Pose pose = about(solid.center, solid.driven_pose(time));
    if (index < level_loads_.size()) pose = level_loads_[index].shown(pose);
    std::optional<Pose>& last = placed_[index];
    if (last == pose) return;
    if (last) {
      const double turn = turn_between(pose, *last);
      solid.group->add_travel(1.0001 * (length(pose.center - last->center) + turn * solid.longest_arm));
    }
    last = pose;
    pose.center = context_.world.separation(pose.center, context_.world.origin);
    placements.push_back({&solid, pose});
  }

  Context& context_;
  /// Of a level, the scene's mover; and of the scene, those of its levels.
  const Mover* leader_;
  std::vector<const Mover*> followers_;
  /// Of a level, one for each body.
  std::vector<LevelLoad> level_loads_;
  /// One for each group.
  std::vector<Solid> solids_;
  std::deque<ManyBodies> copied_walls_;
  Joints joints_;
  Attachments attachments_;
  mutable std::optional<RigidKernels> kernels_;
  std::optional<Array> frames_;
  std::optional<Bodies> bodies_;
  RunawayWatch runaway_;
  /// Where each solid with a motion was last put.
  std::vector<std::optional<Pose>> placed_;
  /// The time of the bodies' states, and that of the solids' particles.
  double body_time_;
  double placed_time_;
};

}  // namespace

Joints& joints_of(const Context& context, const Location& where) {
  if (auto* mover = dynamic_cast<Mover*>(&context.solids())) return mover->joints();
  throw InputError(where,
                   "a plugin moves this scene's solids, and knows no joints; leave out the one or the other");
}

void add_solids(Registry& registry) {
  registry.make_solids = [](Context& context) { return std::make_unique<Mover>(context); };
  registry.add(force_stage());
  add_joint_stages(registry);
}

}  // namespace sphagnum
