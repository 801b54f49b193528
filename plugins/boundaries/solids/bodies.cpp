#include "bodies.hpp"

#include <algorithm>
#include <numeric>
#include <sphagnum/internal/levels.hpp>

#include "body_keys.hpp"
#include "loads.hpp"
#include "many_bodies.hpp"

namespace sphagnum {

Bodies::Bodies(const Context& context, std::span<const Solid> solids, Joints& joints)
    : context_(context),
      joints_(joints),
      body_struct_(body_struct(context.world.real)),
      states_(body_struct_.make_array(context.device, 0)),
      roles_(context.device, Scalar::uint32, 0, 2),
      pulls_(context.device, context.world.real, 0, 8),
      loads_(context.device, context.world.real, 0, 8),
      load_ranges_(context.device, Scalar::uint32, 0, 2) {
  std::vector<const Solid*> walls;
  for (const Solid& solid : solids) {
    if (solid.group->kind() == GroupKind::wall) walls.push_back(&solid);
    if (!solid.is_body()) continue;
    solids_.push_back(&solid);
    if (solid.many) {
      members_.insert(members_.end(), solid.many->members.begin(), solid.many->members.end());
    } else {
      members_.push_back({&solid, &solid, about(solid.center, {})});
    }
  }
  std::vector<Pose> starts = starting_poses();
  joints.prepare(solids, starts);
  refuse_overlaps(context, members_, walls,
                  [&](const IndexPair& pair) { return joints.are_joined(pair[0], pair[1]); });
  write_states(starts);
  write_skins();
  pulls_.resize(members_.size());
  pulls_.zero();
  contacts_.emplace(context, members_, walls, joints);
}

std::vector<Pose> Bodies::starting_poses() const {
  std::vector<Pose> starts;
  std::vector<Vector> velocities;
  for (const Member& body : members_) {
    if (body.first_particle == 0) velocities = body.solid->group->field("velocity").read_vectors();
    std::vector<Vector> arms = body.form->arms;
    for (Vector& arm : arms) arm = body.start.turned(arm);
    const auto [velocity, spin] = initial_motion(
        context_, *body.form, arms, std::span(velocities).subspan(body.first_particle, arms.size()));
    Pose& start = starts.emplace_back(body.start);
    start.velocity = to_vector(velocity);
    start.angular_velocity = to_vector(spin);
  }
  return starts;
}

void Bodies::write_states(std::span<const Pose> starts) {
  std::vector<double> states(members_.size() * body_struct_.size());
  std::vector<std::uint32_t> roles;
  for (std::size_t index = 0; index < members_.size(); ++index) {
    const Solid& form = *members_[index].form;
    const Pose& start = starts[index];
    const auto set = [&](std::string_view name, const Vector& vector, double w = 0) {
      body_struct_.set(states, index, name, vector, w);
    };
    const auto [moves, turns] = freedom_of(form);
    const Eigen::Quaterniond orientation(to_eigen(start.rotation));
    set("center", start.center - context_.world.origin, form.longest_arm);
    set("orientation", to_vector(orientation.vec()), orientation.w());
    set("velocity", to_vector(moves.cwiseProduct(to_eigen(start.velocity))));
    set("spin", to_vector(turns.cwiseProduct(to_eigen(start.angular_velocity))));
    body_struct_.set_rows(states, index, "inertia", form.inertia.tensor);
    set("moves", to_vector(moves), form.inertia.mass);
    set("turns", to_vector(turns));
    // The levels of a refined scene have their own.
    if (is_refined(context_)) skins_[&form] = {};
    if (!skins_.contains(&form)) skins_[&form] = skin_of(context_, form, outer_arms(context_.world, form));
    step_share_ = std::min(step_share_, skins_[&form].step_share());
    if (members_[index].first_particle == 0) bounds_.emplace_back();
    bounds_.back().speed = std::max(
        bounds_.back().speed, length(start.velocity) + length(start.angular_velocity) * form.longest_arm);
    roles.insert(roles.end(),
                 {static_cast<std::uint32_t>(bounds_.size() - 1), joints_.has_body(index) ? 1U : 0U});
  }
  write_reals(states_, states);
  roles_.write(roles);
}

void Bodies::write_skins() {
  std::vector<double> states = states_.read_converted();
  for (std::size_t body = 0; body < members_.size(); ++body) {
    const Skin& skin = skins_.at(members_[body].form);
    const auto member = [&](std::string_view name) { return body_struct_.member(states, body, name); };
    member("turns")[3] = skin.smoothing_steps();
    double& is_light = member("inertia")[3];
    if (!skin.is_light || is_light > 0) continue;
    // In a checkpoint of release 0.1, a light body's means are loads.
    is_light = 1;
    std::ranges::copy(member("acceleration"), member("linear_mean").begin());
    std::ranges::copy(member("spin_rate"), member("angular_mean").begin());
  }
  states_.write_converted(states);
}

const std::vector<Pose>& Bodies::poses(const Solid& solid) const {
  std::vector<Pose>& poses = known_poses_[&solid];
  if (!poses.empty()) return poses;
  const std::size_t count = solid.many ? solid.many->members.size() : 1;
  std::vector<double> states;
  visit_scalar(states_.scalar(), [&](auto zero) {
    const auto own = states_.read<decltype(zero)>(solid.frame, count);
    states.assign(own.begin(), own.end());
  });
  for (std::size_t body = 0; body < count; ++body) {
    const auto get = [&](std::string_view name, std::size_t part = 0) {
      return Eigen::Vector4d(body_struct_.member(states, body, name, part).data());
    };
    const auto sum = [&](std::string_view name) -> Eigen::Vector4d {
      return get(name, sum_value) + get(name, sum_remainder);
    };
    const auto spatial = [](const Eigen::Vector4d& vector) { return to_vector(vector.head<3>()); };
    const Pose& start = members_[solid.frame + body].start;
    const Eigen::Quaterniond orientation(sum("orientation"));
    poses.push_back({.pivot = start.center,
                     .center = context_.world.origin + spatial(sum("center")),
                     .rotation = to_rows(orientation.normalized().toRotationMatrix() *
                                         to_eigen(start.rotation).transpose()),
                     .velocity = spatial(sum("velocity")),
                     .acceleration = spatial(get("acceleration")),
                     .angular_velocity = spatial(sum("spin")),
                     .angular_acceleration = spatial(get("spin_rate"))});
  }
  return poses;
}

void Bodies::set_pose(const Solid& solid, const Pose& pose) {
  const std::size_t body = solid.frame;
  std::vector<double> states = states_.read_converted();
  const auto set_sum = [&](std::string_view name, std::span<const double> exact) {
    const auto value = body_struct_.member(states, body, name, sum_value);
    const auto remainder = body_struct_.member(states, body, name, sum_remainder);
    for (std::size_t k = 0; k < exact.size(); ++k) {
      value[k] = states_.scalar() == Scalar::float32 ? static_cast<float>(exact[k]) : exact[k];
      remainder[k] = exact[k] - value[k];
    }
  };
  const Eigen::Quaterniond orientation = Eigen::Quaterniond(to_eigen(pose.rotation)).normalized();
  set_sum("center", pose.center - context_.world.origin);
  set_sum("orientation", {orientation.coeffs().data(), 4});
  set_sum("velocity", pose.velocity);
  set_sum("spin", pose.angular_velocity);
  states_.write_converted(states);
  known_poses_.clear();
  bounds_[static_cast<std::size_t>(std::ranges::find(solids_, &solid) - solids_.begin())].speed =
      length(pose.velocity) + length(pose.angular_velocity) * solid.longest_arm;
  if (contacts_->add_travel(std::numeric_limits<double>::infinity())) pair_again();
}

void Bodies::set_pull(const Solid& solid, const Load& pull) {
  const auto& [force, torque, center] = pull;
  pulls_.write_converted(
      std::array<double, 8>{force[0], force[1], force[2], 0, torque[0], torque[1], torque[2], 0},
      solid.frame);
}

void Bodies::give_load(const Solid& solid, const Load& load) {
  given_loads_.resize(8 * members_.size());
  // The rows of all ranks are added up.
  if (context_.ranks.index() > 0) return;
  std::ranges::copy(load.force, &given_loads_[8 * solid.frame]);
  std::ranges::copy(load.torque, &given_loads_[8 * solid.frame + 4]);
}

void Bodies::pair_again() {
  std::vector<double> states = states_.read_converted();
  std::vector<Vector> centers(members_.size());
  for (std::size_t body = 0; body < centers.size(); ++body)
    std::copy_n(body_struct_.member(states, body, "center").begin(), 3, centers[body].begin());
  contacts_->pair_again(centers);
}

double Bodies::limit_step(double longest, double speed) {
  // A contact stops a solid within four steps' travel, which this keeps under a fifth of a spacing.
  if (contacts_->has_pairs()) {
    longest = contacts_->limit_step(std::min(longest, 0.05 * *context_.world.spacing / speed),
                                    std::ranges::max(bounds_, {}, &Bounds::depth).depth);
  }
  return joints_.limit_step(longest);
}

void Bodies::end_step(std::vector<Bounds> new_bounds) {
  const double speed = std::max(std::ranges::max(bounds_, {}, &Bounds::speed).speed,
                                std::ranges::max(new_bounds, {}, &Bounds::speed).speed);
  bounds_ = std::move(new_bounds);
  if (contacts_->add_travel(speed * last_step_)) pair_again();
}

void Bodies::keep(const State& state) {
  state.keep("states", states_);
  if (state.is_restoring()) write_skins();
  if (state.is_restoring()) known_poses_.clear();
  contacts_->keep(state.part("contacts"));
  for (std::size_t index = 0; index < bounds_.size(); ++index) {
    const State part = state.part("bounds").part(solids_[index]->group->name());
    part.keep("speed", bounds_[index].speed);
    part.keep("acceleration", bounds_[index].acceleration);
    part.keep("depth", bounds_[index].depth);
  }
}

void Bodies::share_loads() {
  const std::vector<double> rows = loads_.read_converted();
  std::vector<double> sums(8 * members_.size());
  for (std::uint32_t body = 0; body < members_.size(); ++body) {
    const std::span range = std::span(known_ranges_).subspan(std::size_t{2} * body, 2);
    for (std::size_t row = range[0]; row < range[1]; ++row) {
      for (std::size_t k = 0; k < 8; ++k) sums[std::size_t{8} * body + k] += rows[8 * row + k];
    }
    range[0] = body;
    range[1] = body + 1;
  }
  // The first rank's states come along, so that devices which round differently do not drift apart.
  std::vector<double> states = states_.read_converted();
  if (context_.ranks.index() > 0) std::ranges::fill(states, 0);
  sums.insert(sums.end(), states.begin(), states.end());
  sums = context_.ranks.sum(std::move(sums));
  write_reals(loads_, std::span(sums).first(8 * members_.size()));
  states_.write_converted(std::span(sums).last(states.size()));
  load_ranges_.write(known_ranges_);
}

void Bodies::queue_all_loads(const RigidKernels& kernels, const Array& frames) {
  std::vector<LoadSource> sources;
  std::vector<std::uint32_t> ranges(2 * members_.size());
  std::size_t rows = 0;
  const auto take_rows = [&](std::size_t body, std::size_t count) {
    ranges[2 * body] = static_cast<std::uint32_t>(rows);
    ranges[2 * body + 1] = static_cast<std::uint32_t>(rows += count);
  };
  for (const Solid* solid : solids_) {
    if (!given_loads_.empty()) take_rows(solid->frame, 1);
    if (solid->many || !given_loads_.empty()) continue;
    std::vector<LoadSource> own = reactions_on(context_, *solid);
    if (const std::optional<LoadSource> pushes = pushes_on(*solid)) own.push_back(*pushes);
    std::ranges::copy(clamps_on(context_, *solid), std::back_inserter(own));
    take_rows(solid->frame, load_rows(own));
    sources.insert(sources.end(), own.begin(), own.end());
  }
  for (std::size_t body = 0; body < members_.size(); ++body) {
    if (members_[body].solid->many) take_rows(body, members_[body].form->arms.size());
  }
  if (ranges != known_ranges_) load_ranges_.write(known_ranges_ = ranges);
  loads_.resize(rows);
  if (!given_loads_.empty()) loads_.write_converted(given_loads_);
  // Particles on other ranks write no rows here.
  if (kernels.has_many && context_.ranks.is_split()) loads_.zero();
  queue_loads(kernels, sources, frames, loads_, contacts_->search(states_));
  for (const Solid* solid : solids_) {
    if (solid->many) queue_loads_of_many(kernels, *solid, frames, loads_, ranges[2 * solid->frame]);
  }
}

void Bodies::advance(const RigidKernels& kernels, const Array& frames, double step, bool loads_are_from_end,
                     const Array& results, std::size_t first_result) {
  last_step_ = step;
  known_poses_.clear();
  queue_all_loads(kernels, frames);
  if (context_.ranks.is_split()) share_loads();
  const std::vector<Argument> shared{{"bodies", states_},
                                     {"frames", frames},
                                     {"roles", roles_},
                                     {"step", step},
                                     {"loads_are_from_end", loads_are_from_end ? 1 : 0},
                                     {"has_history", context_.steps > 0 ? 1 : 0},
                                     {"low", kernels.low},
                                     {"period", kernels.period},
                                     {"results", results},
                                     {"first_result", first_result}};
  const Vector& gravity = context_.world.gravity;
  std::vector<Argument> arguments = shared;
  arguments.insert(arguments.end(), {{"load_ranges", load_ranges_},
                                     {"loads", loads_},
                                     {"pulls", pulls_},
                                     {"gravity", std::vector(gravity.begin(), gravity.end())}});
  contacts_->add_arguments(arguments);
  kernels.advance.launch(members_.size() * kernels.group_size, kernels.group_size, arguments);
  if (kernels.has_joints) joints_.queue_step(kernels, shared);
}

}  // namespace sphagnum
