// Keeps the particles of walls and bodies where their motions put them.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <sphagnum/internal/large_vector.hpp>
#include <sphagnum/solid_mover.hpp>

#include "bodies.hpp"
#include "body_keys.hpp"
#include "built_in_plugins.hpp"
#include "force.hpp"
#include "jumps.hpp"
#include "loads.hpp"
#include "motion.hpp"
#include "placing.hpp"
#include "resumed_motion.hpp"
#include "runaway.hpp"
#include "shared_structs.hpp"

namespace sphagnum {
namespace {

class Mover : public SolidMover {
 public:
  explicit Mover(Context& context)
      : context_(context), body_time_(context.time), placed_time_(context.time) {}

  void describe(Group& group, const Options& keys) override {
    check_solid_keys(group, keys);
    // Bodies come first, and then walls, as the kernels take them.
    const auto place_in_order = [](const Group* of) {
      return of->kind() == GroupKind::body ? 0 : of->kind() == GroupKind::wall ? 1 : 2;
    };
    solids_.insert(std::ranges::upper_bound(solids_, place_in_order(&group), {},
                                            [&](const Solid& solid) { return place_in_order(solid.group); }),
                   {&group, keys});
    if (!keys.has("motion")) return;
    auto [motion, rows] = read_motion(context_, keys.setting("motion"));
    set_motion(group, std::move(motion), keys.where("motion"));
    solids_[index_of(group)].motion_rows = std::move(rows);
  }

  void set_motion(Group& group, Motion motion, const Location& where) override {
    Solid& solid = solids_[index_of(group)];
    const auto refuse = [&](const std::string& why) { refuse_motion(group, where, why); };
    if (group.kind() == GroupKind::fluid || solid.is_body())
      refuse(fmt::format("a {} moves by itself. Make it a wall, or give it a velocity under 'initial'",
                         name_of(group.kind())));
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
      bodies_->set_pose(index, about(solid.center, pose));
      group.position().edit();
      return place_one(index);
    }
    if (!solid.moves()) {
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
    const std::size_t index = index_of(group);
    const Solid& solid = solids_[index];
    if (solid.is_body() && bodies_) return bodies_->pose(index);
    if (solid.is_body() && group.size() > 0) {
      const auto [velocity, spin] = initial_motion(context_, solid);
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
    const std::vector<LoadSource> sources = reactions_on(context_, solid, index_of(group));
    const Array rows(context_.device, context_.world.real, load_rows(sources), 8);
    queue_loads(kernels(), sources, *frames_, rows, Contacts::no_search());
    Load load{.center = pose(group).moved(solid.center)};
    const std::vector<double> values = context_.ranks.join(rows.read_converted());
    for (std::size_t first = 0; first < values.size(); first += 8) {
      for (std::size_t axis = 0; axis < 3; ++axis) {
        load.force.at(axis) += values[first + axis];
        load.torque.at(axis) += values[first + 4 + axis];
      }
    }
    return load;
  }

  void adopt(Group& group, std::vector<Vector>& positions) override {
    Solid& solid = solids_[index_of(group)];
    if (!solid.moves() && group.kind() != GroupKind::wall) return;
    solid.arms = vector_with_room<Vector>(positions.size());
    for (const Vector& point : positions)
      solid.arms.push_back(unwrapped(context_.world, context_.region(group), point));
    // From the first point, so that a scene far from zero keeps its digits.
    Vector sum{};
    const std::vector<double>& shares = true_shape_of(context_, group).shares;
    for (std::size_t k = 0; k < solid.arms.size(); ++k) {
      const double share = shares.empty() ? 1 : shares[k];
      sum = sum + share * (solid.arms[k] - solid.arms[0]);
      solid.cubes += share;
    }
    if (!positions.empty()) solid.center = solid.arms[0] + sum / solid.cubes;
    if (solid.motion) {
      const Pose start = solid.motion(context_.time);
      std::ranges::transform(solid.arms, positions.begin(),
                             [&](const Vector& point) { return start.moved(point); });
    }
    for (Vector& point : solid.arms) point = point - solid.center;
    if (solid.is_body()) weigh_body(context_, solid);
    for (const Vector& arm : solid.arms) solid.longest_arm = std::max(solid.longest_arm, length(arm));
  }

  void declare() override {
    for (const Solid& solid : solids_) declare_solid_fields(context_, solid);
  }

  void prepare() override {
    std::vector<const Solid*> touching;
    for (const Solid& solid : solids_) {
      if (solid.is_body() || solid.group->kind() == GroupKind::wall) touching.push_back(&solid);
    }
    frames_ = frames_at_rest();
    if (has_bodies()) {
      refuse_overlaps(context_, touching);
      bodies_.emplace(context_, touching);
    }
    placed_.resize(solids_.size());
    for (Solid& solid : solids_) {
      if (solid.is_driven_wall()) refuse_jumps(context_, solid);
      if (solid.moves()) write_own_axes(*solid.group, solid.arms);
      if (solid.moves()) unfix_rates(solid);
      solid.arms = {};
    }
  }

  double step_share() const override { return bodies_ ? bodies_->step_share() : 1; }

  double limit_step(double longest) override {
    longest *= step_share();
    double speed = 0;
    for (std::size_t index = 0; index < solids_.size(); ++index) {
      const Solid& solid = solids_[index];
      if (solid.is_body()) speed = std::max(speed, bodies_->bounds[index].speed);
      if (!placed_[index] || solid.group->kind() != GroupKind::wall) continue;
      const Pose& pose = *placed_[index];
      speed = std::max(speed, length(pose.velocity) + length(pose.angular_velocity) * solid.longest_arm);
    }
    if (speed > 0) longest = std::min(longest, 0.25 * *context_.world.spacing / speed);
    for (std::size_t index = 0; index < solids_.size(); ++index) {
      if (solids_[index].is_driven_wall() && placed_[index])
        longest = follow_motion(context_, solids_[index], *placed_[index], longest);
    }
    return bodies_ ? bodies_->limit_step(longest, speed) : longest;
  }

  void place(double time) override {
    std::vector<Placement> placements;
    for (std::size_t index = 0; index < solids_.size(); ++index) {
      if (solids_[index].moves()) note_move(index, time, placements);
    }
    queue(placements, time);
    placed_time_ = time;
  }

  void end_step(double step, const Array& results, std::size_t first) override {
    for (Solid& solid : solids_) {
      if (solid.watch == Solid::Watch::host_soon) solid.watch = Solid::Watch::host;
    }
    if (!bodies_) return;
    const Device::Timer timer(context_.device, "solids");
    bodies_->advance(kernels(), *frames_, step, placed_time_ == context_.time, results, first);
    body_time_ = context_.time;
  }

  std::size_t bound_count() const override {
    return 3 * static_cast<std::size_t>(std::ranges::count_if(solids_, &Solid::is_body));
  }

  void take_bounds(std::span<const double> bounds) override {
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
      bodies_->bounds[body] = {bounds[3 * body], bounds[3 * body + 1], bounds[3 * body + 2]};
    }
    // The scheme has taken its rates at the step's start.
    if (placed_time_ != context_.time) place(context_.time);
  }

  void keep(const State& state) override {
    state.keep("frames", *frames_);
    if (state.is_restoring()) runaway_.forget();
    if (bodies_) bodies_->keep(state.part("bodies"));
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
  }

 private:
  bool has_bodies() const { return solids_[0].is_body(); }

  std::size_t index_of(const Group& group) const {
    return static_cast<std::size_t>(std::ranges::find(solids_, &group, &Solid::group) - solids_.begin());
  }

  const RigidKernels& kernels() const {
    if (!kernels_)
      kernels_.emplace(context_, static_cast<std::size_t>(std::ranges::count_if(solids_, &Solid::moves)));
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

  /// Each solid's `Frame`, where its shapes are. Placing a solid overwrites it.
  Array frames_at_rest() const {
    const World& world = context_.world;
    const SharedStruct frame = frame_struct(world.real);
    std::vector<double> values(solids_.size() * frame.size());
    for (std::size_t index = 0; index < solids_.size(); ++index) {
      const Solid& solid = solids_[index];
      const Pose pose = about(solid.center, {});
      frame.set(values, index, "center", world.separation(pose.center, world.origin), solid.longest_arm);
      frame.set_rows(values, index, "rotation", pose.rotation);
    }
    Array frames = frame.make_array(context_.device, solids_.size());
    frames.write_converted(values);
    return frames;
  }

  void queue(std::span<const Placement> placements, double time) const {
    if (placements.empty()) return;
    queue_placements(kernels(), placements, *frames_, bodies_ ? &bodies_->states() : nullptr,
                     time - body_time_);
  }

  void place_one(std::size_t index) {
    std::vector<Placement> placements;
    note_move(index, context_.time, placements);
    queue(placements, context_.time);
  }

  /// Bounds a solid's travel to where it is at that time, and lists it unless it is there already.
  void note_move(std::size_t index, double time, std::vector<Placement>& placements) {
    const Solid& solid = solids_[index];
    if (solid.is_body()) {
      const Bodies::Bounds& bounds = bodies_->bounds[index];
      solid.group->add_travel(
          1.0001 * std::abs(time - placed_time_) *
          (bounds.speed + (std::max(time, placed_time_) - body_time_) * bounds.acceleration));
      return placements.push_back({&solid, index});
    }
    Pose pose = about(solid.center, solid.driven_pose(time));
    std::optional<Pose>& last = placed_[index];
    if (last == pose) return;
    if (last) {
      const double turn = turn_between(pose, *last);
      solid.group->add_travel(1.0001 * (length(pose.center - last->center) + turn * solid.longest_arm));
    }
    last = pose;
    pose.center = context_.world.separation(pose.center, context_.world.origin);
    placements.push_back({&solid, index, pose});
  }

  Context& context_;
  /// One for each group.
  std::vector<Solid> solids_;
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

void add_solids(Registry& registry) {
  registry.make_solids = [](Context& context) { return std::make_unique<Mover>(context); };
  registry.add(force_stage());
}

}  // namespace sphagnum
