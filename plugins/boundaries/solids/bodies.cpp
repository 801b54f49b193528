#include "bodies.hpp"

#include <algorithm>
#include <numeric>
#include <sphagnum/solid_mover.hpp>

#include "body_keys.hpp"
#include "loads.hpp"

namespace sphagnum {

Bodies::Bodies(const Context& context, std::vector<const Solid*> solids)
    : context_(context),
      solids_(std::move(solids)),
      body_struct_(body_struct(context.world.real)),
      states_(body_struct_.make_array(context.device, 0)),
      loads_(context.device, context.world.real, 0, 8),
      load_starts_(context.device, Scalar::uint32) {
  std::vector<std::vector<Vector>> outer;
  std::vector<double> states;
  for (const Solid* body : solids_) {
    if (!body->is_body()) continue;
    const std::size_t index = outer.size();
    outer.push_back(outer_arms(context.world, *body));
    states.resize(outer.size() * body_struct_.size());
    const auto set = [&](std::string_view name, const Vector& vector, double w = 0) {
      body_struct_.set(states, index, name, vector, w);
    };
    const auto [velocity, spin] = initial_motion(context, *body);
    const auto [moves, turns] = freedom_of(*body);
    set("center", body->center - context.world.origin, body->longest_arm);
    set("orientation", {}, 1);
    set("velocity", to_vector(velocity));
    set("spin", to_vector(spin));
    body_struct_.set_rows(states, index, "inertia", body->inertia.tensor);
    set("moves", to_vector(moves), body->inertia.mass);
    set("turns", to_vector(turns));
    skins_.push_back(skin_of(context, *body, outer.back()));
    if (const std::vector<Vector>& balls = true_shape_of(context, *body->group).balls; !balls.empty()) {
      outer.back() = balls;
      for (Vector& ball : outer.back()) ball = ball - body->center;
    }
    bounds.push_back({.speed = velocity.norm() + spin.norm() * body->longest_arm});
  }
  states_.resize(outer.size());
  states_.write_converted(states);
  write_skins();
  contacts_.emplace(context, solids_, outer);
}

void Bodies::write_skins() {
  std::vector<double> states = states_.read_converted();
  for (std::size_t body = 0; body < skins_.size(); ++body) {
    const auto member = [&](std::string_view name) { return body_struct_.member(states, body, name); };
    member("turns")[3] = skins_[body].smoothing_steps();
    double& is_light = member("inertia")[3];
    if (!skins_[body].is_light || is_light > 0) continue;
    // In a checkpoint of release 0.1, a light body's means are loads.
    is_light = 1;
    std::ranges::copy(member("acceleration"), member("linear_mean").begin());
    std::ranges::copy(member("spin_rate"), member("angular_mean").begin());
  }
  states_.write_converted(states);
}

double Bodies::step_share() const { return std::ranges::min(skins_, {}, &Skin::step_share).step_share(); }

Pose Bodies::pose(std::size_t body) const {
  std::vector<double> states = states_.read_converted();
  const auto get = [&](std::string_view name, std::size_t part = 0) {
    return Eigen::Vector4d(body_struct_.member(states, body, name, part).data());
  };
  const auto sum = [&](std::string_view name) -> Eigen::Vector4d {
    return get(name, sum_value) + get(name, sum_remainder);
  };
  const auto spatial = [](const Eigen::Vector4d& vector) { return to_vector(vector.head<3>()); };
  const Eigen::Quaterniond orientation(sum("orientation"));
  return {.pivot = solids_[body]->center,
          .center = context_.world.origin + spatial(sum("center")),
          .rotation = to_rows(orientation.normalized().toRotationMatrix()),
          .velocity = spatial(sum("velocity")),
          .acceleration = spatial(get("acceleration")),
          .angular_velocity = spatial(sum("spin")),
          .angular_acceleration = spatial(get("spin_rate"))};
}

void Bodies::set_pose(std::size_t body, const Pose& pose) {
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
  bounds[body].speed = length(pose.velocity) + length(pose.angular_velocity) * solids_[body]->longest_arm;
}

double Bodies::limit_step(double longest, double speed) {
  if (contacts_->pairs.empty()) return longest;
  // A contact stops a solid within four steps' travel, which this keeps under a fifth of a spacing.
  return contacts_->limit_step(std::min(longest, 0.05 * *context_.world.spacing / speed),
                               std::ranges::max(bounds, {}, &Bounds::depth).depth);
}

void Bodies::keep(const State& state) {
  state.keep("states", states_);
  if (state.is_restoring()) write_skins();
  contacts_->keep(state.part("contacts"));
  for (std::size_t body = 0; body < bounds.size(); ++body) {
    const State part = state.part("bounds").part(solids_[body]->group->name());
    part.keep("speed", bounds[body].speed);
    part.keep("acceleration", bounds[body].acceleration);
    part.keep("depth", bounds[body].depth);
  }
}

void Bodies::share_loads() {
  const std::vector<double> rows = loads_.read_converted();
  std::vector<double> sums(8 * bounds.size());
  for (std::size_t body = 0; body < bounds.size(); ++body) {
    for (std::size_t row = known_starts_[body]; row < known_starts_[body + 1]; ++row) {
      for (std::size_t k = 0; k < 8; ++k) sums[8 * body + k] += rows[8 * row + k];
    }
  }
  // The first rank's states come along, so that devices which round differently do not drift apart.
  std::vector<double> states = states_.read_converted();
  if (context_.ranks.index() > 0) std::ranges::fill(states, 0);
  sums.insert(sums.end(), states.begin(), states.end());
  sums = context_.ranks.sum(std::move(sums));
  loads_.resize(bounds.size());
  loads_.write_converted(std::span(sums).first(8 * bounds.size()));
  states_.write_converted(std::span(sums).last(states.size()));
  std::iota(known_starts_.begin(), known_starts_.end(), 0);
  load_starts_.write(known_starts_);
}

void Bodies::advance(const RigidKernels& kernels, const Array& frames, double step, bool loads_are_from_end,
                     const Array& results, std::size_t first_result) {
  std::vector<LoadSource> sources;
  std::vector<std::uint32_t> starts{0};
  for (std::size_t body = 0; body < bounds.size(); ++body) {
    const Solid& solid = *solids_[body];
    std::vector<LoadSource> own = reactions_on(context_, solid, body);
    if (const Field* applied = solid.group->find(applied_acceleration_name))
      own.push_back(
          {solid.group, applied, solid.inertia.mass / static_cast<double>(solid.group->total()), body});
    starts.push_back(starts.back() + static_cast<std::uint32_t>(load_rows(own)));
    sources.insert(sources.end(), own.begin(), own.end());
  }
  if (starts != known_starts_) {
    load_starts_.write(known_starts_ = starts);
    loads_.resize(starts.back());
  }
  queue_loads(kernels, sources, frames, loads_, contacts_->search(states_));
  if (context_.ranks.is_split()) share_loads();
  const Vector& gravity = context_.world.gravity;
  kernels.advance.launch(bounds.size() * kernels.group_size, kernels.group_size,
                         {{"bodies", states_},
                          {"frames", frames},
                          {"load_starts", load_starts_},
                          {"loads", loads_},
                          {"pairs", contacts_->pairs},
                          {"pair_count", contacts_->pairs.size()},
                          {"pair_values", contacts_->pair_values},
                          {"contacts", contacts_->rows},
                          {"step", step},
                          {"loads_are_from_end", loads_are_from_end ? 1 : 0},
                          {"has_history", context_.steps > 0 ? 1 : 0},
                          {"gravity", std::vector(gravity.begin(), gravity.end())},
                          {"low", kernels.low},
                          {"period", kernels.period},
                          {"results", results},
                          {"first_result", first_result}});
}

}  // namespace sphagnum
