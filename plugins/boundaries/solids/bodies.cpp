#include "bodies.hpp"

#include <algorithm>
#include <numeric>
#include <sphagnum/internal/solid_mover.hpp>

#include "body_keys.hpp"
#include "loads.hpp"

namespace sphagnum {
namespace {

/// The rows of four in rigid.cl's Body. Each of the first four is followed by its remainder.
enum BodyRow : std::size_t {
  center_row = 0,
  orientation_row = 2,
  velocity_row = 4,
  spin_row = 6,
  acceleration_row = 8,
  spin_rate_row = 9,
  linear_mean_row = 10,
  angular_mean_row = 11,
  inertia_row = 12,
  moves_row = 15,
  turns_row = 16,
  body_rows = 17
};

}  // namespace

Bodies::Bodies(const Context& context, std::vector<const Solid*> solids)
    : context_(context),
      solids_(std::move(solids)),
      states_(context.device, context.world.real, 0, 4 * body_rows),
      loads_(context.device, context.world.real, 0, 8),
      load_starts_(context.device, Scalar::uint32) {
  std::vector<std::vector<Vector>> outer;
  std::vector<double> states;
  for (const Solid* body : solids_) {
    if (!body->is_body()) continue;
    outer.push_back(outer_arms(context.world, *body));
    const std::size_t first = states.size();
    states.resize(first + 4 * body_rows);
    const auto set = [&](std::size_t row, const Vector3& vector, double fourth = 0) {
      Eigen::Map<Eigen::Vector4d>(&states[first + 4 * row]) << vector, fourth;
    };
    const auto [velocity, spin] = initial_motion(context, *body);
    const auto [moves, turns] = freedom_of(*body);
    set(center_row, to_eigen(body->center - context.world.origin), body->longest_arm);
    set(orientation_row, Vector3::Zero(), 1);
    set(velocity_row, velocity);
    set(spin_row, spin);
    for (std::size_t row = 0; row < 3; ++row) set(inertia_row + row, to_eigen(body->inertia.tensor.at(row)));
    set(moves_row, moves, body->inertia.mass);
    set(turns_row, turns);
    skins_.push_back(skin_of(context, *body, outer.back()));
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
    const auto row = [&](BodyRow index) {
      return std::span(states).subspan(4 * (body * body_rows + index), 4);
    };
    row(turns_row)[3] = skins_[body].smoothing_steps();
    if (!skins_[body].is_light || row(inertia_row)[3] > 0) continue;
    // In a checkpoint of release 0.1, a light body's means are loads.
    row(inertia_row)[3] = 1;
    std::ranges::copy(row(acceleration_row), row(linear_mean_row).begin());
    std::ranges::copy(row(spin_rate_row), row(angular_mean_row).begin());
  }
  states_.write_converted(states);
}

double Bodies::step_share() const { return std::ranges::min(skins_, {}, &Skin::step_share).step_share(); }

Pose Bodies::pose(std::size_t body) const {
  const std::vector<double> states = states_.read_converted();
  const auto at = [&](std::size_t row) { return &states[4 * (body * body_rows + row)]; };
  const auto vector = [&](std::size_t row) { return Vector3(at(row)); };
  const auto sum = [&](std::size_t row) { return Vector3(vector(row) + vector(row + 1)); };
  const Eigen::Quaterniond orientation(Eigen::Vector4d(at(orientation_row)) +
                                       Eigen::Vector4d(at(orientation_row + 1)));
  return {.pivot = solids_[body]->center,
          .center = to_vector(to_eigen(context_.world.origin) + sum(center_row)),
          .rotation = to_rows(orientation.normalized().toRotationMatrix()),
          .velocity = to_vector(sum(velocity_row)),
          .acceleration = to_vector(vector(acceleration_row)),
          .angular_velocity = to_vector(sum(spin_row)),
          .angular_acceleration = to_vector(vector(spin_rate_row))};
}

void Bodies::set_pose(std::size_t body, const Pose& pose) {
  std::vector<double> states = states_.read_converted();
  const auto set = [&](std::size_t row, const auto& vector) {
    for (Eigen::Index k = 0; k < vector.size(); ++k) {
      double* value = &states[4 * (body * body_rows + row) + static_cast<std::size_t>(k)];
      value[0] = states_.scalar() == Scalar::float32 ? static_cast<float>(vector[k]) : vector[k];
      value[4] = vector[k] - value[0];
    }
  };
  set(center_row, Vector3(to_eigen(pose.center) - to_eigen(context_.world.origin)));
  set(orientation_row, Eigen::Quaterniond(to_eigen(pose.rotation)).normalized().coeffs());
  set(velocity_row, to_eigen(pose.velocity));
  set(spin_row, to_eigen(pose.angular_velocity));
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
  std::vector<std::vector<LoadSource>> sources;
  std::vector<std::uint32_t> starts{0};
  for (std::size_t body = 0; body < bounds.size(); ++body) {
    const Solid& solid = *solids_[body];
    sources.push_back(reactions_on(context_, solid));
    if (const Field* applied = solid.group->find(applied_acceleration_name))
      sources.back().push_back(
          {solid.group, applied, solid.inertia.mass / static_cast<double>(solid.group->total())});
    starts.push_back(starts.back() + static_cast<std::uint32_t>(load_rows(sources.back())));
  }
  if (starts != known_starts_) {
    load_starts_.write(known_starts_ = starts);
    loads_.resize(starts.back());
  }
  for (std::size_t body = 0; body < bounds.size(); ++body)
    queue_loads(kernels, sources[body], frames, body, loads_, starts[body]);
  if (context_.ranks.is_split()) share_loads();
  contacts_->find(kernels, frames, states_);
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
