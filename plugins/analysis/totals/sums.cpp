#include "sums.hpp"

#include <algorithm>
#include <cmath>
#include <sphagnum/internal/launching.hpp>
#include <sphagnum/support/vectors.hpp>

#include "embedded/kernels/plugins/analysis/totals/totals.cl.hpp"

namespace sphagnum {
namespace {

/// The particles that one work-item sums.
constexpr std::size_t longest_run = 256;

/// Null unless the group has such a field of reals.
const Field* real_field(const Group& group, const char* name, int components) {
  const Field* field = group.find(name);
  return field != nullptr && field->components() == components && is_real(field->scalar()) ? field : nullptr;
}

Sums add_rows(const std::vector<double>& values) {
  Sums sums;
  for (std::size_t first = 0; first < values.size(); first += 20) {
    for (std::size_t k = 0; k < 4; ++k) {
      sums.position.at(k) += values[first + k];
      sums.moment_and_mass.at(k) += values[first + 4 + k];
      sums.momentum_and_energy.at(k) += values[first + 8 + k];
      sums.low.at(k) = first == 0 ? values[12 + k] : std::min(sums.low.at(k), values[first + 12 + k]);
      sums.high.at(k) = first == 0 ? values[16 + k] : std::max(sums.high.at(k), values[first + 16 + k]);
    }
  }
  return sums;
}

}  // namespace

Sums sum_on_device(const Group& group) {
  // A field that is missing, or the same for all, is passed as one row.
  std::vector<Array> single_rows;
  single_rows.reserve(2);
  const auto values_of = [&](const char* name, int components) -> std::pair<const Array&, int> {
    const Field* field = real_field(group, name, components);
    if (field != nullptr && !field->uniform()) return {field->values(), 1};
    Array& row = single_rows.emplace_back(group.device(), group.real(), 1, components);
    row.write_converted(field != nullptr ? *field->uniform()
                                         : std::vector<double>(static_cast<std::size_t>(components)));
    return {row, 0};
  };
  const auto [velocities, velocity_stride] = values_of("velocity", group.dimensions());
  const auto [masses, mass_stride] = values_of("mass", 1);
  // A GPU would wait long for the few work-items of a small group.
  const std::size_t run_length = group.device().uses_vectors()
                                     ? longest_run
                                     : std::clamp<std::size_t>(group.size() / 128, 8, longest_run);
  const Array rows(group.device(), group.real(), (group.size() + run_length - 1) / run_length, 20);
  const std::string real = name_of(group.real());
  const Kernel kernel(
      group.device(), {packing_macros(), embedded::totals_cl}, "totals",
      {{"real", real}, {"real4", real + "4"}, {"DIMENSIONS", std::to_string(group.dimensions())}});
  kernel.launch(rows.size(), kernel.group_size_up_to(16),
                {{"count", group.size()},
                 {"run", run_length},
                 {"positions", group.position().values()},
                 {"velocities", velocities},
                 {"velocity_stride", velocity_stride},
                 {"masses", masses},
                 {"mass_stride", mass_stride},
                 {"rows", rows}});
  return add_rows(group.ranks.join(rows.read_converted()));
}

std::vector<double> masses_of(const Group& group) {
  const Field* mass = real_field(group, "mass", 1);
  return mass != nullptr ? mass->read() : std::vector<double>(group.size());
}

Sums sum_on_host(const Group& group, std::span<const std::size_t> indices) {
  const std::vector<Vector> positions = group.position().read_vectors();
  const Field* velocity = real_field(group, "velocity", group.dimensions());
  const std::vector<Vector> velocities =
      velocity != nullptr ? velocity->read_vectors() : std::vector<Vector>(group.size());
  const std::vector<double> masses = masses_of(group);
  std::vector<double> row(20);
  Box box = Box::none();
  for (const std::size_t k : indices) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      row[axis] += positions[k][axis];
      row[4 + axis] += masses[k] * positions[k][axis];
      row[8 + axis] += masses[k] * velocities[k][axis];
    }
    row[7] += masses[k];
    row[11] += masses[k] * squared_length(velocities[k]) / 2;
    widen(box, positions[k]);
  }
  std::ranges::copy(box.min, &row[12]);
  std::ranges::copy(box.max, &row[16]);
  return add_rows(group.ranks.join(std::move(row)));
}

void take_from_bodies(const Context& context, const Group& bodies, Sums& sums) {
  const std::vector<Pose> poses = context.solids().poses(bodies);
  const std::vector<Inertia> inertias = context.solids().inertias(bodies);
  sums.moment_and_mass = sums.momentum_and_energy = {};
  for (std::size_t body = 0; body < poses.size(); ++body) {
    const Pose& pose = poses[body];
    const auto& [mass, tensor] = inertias[body];
    const Vector spin = Pose{.rotation = pose.rotation}.unmoved(pose.angular_velocity);
    double& energy = sums.momentum_and_energy[3];
    for (std::size_t axis = 0; axis < 3; ++axis) {
      sums.moment_and_mass.at(axis) += mass * (pose.center.at(axis) - context.world.origin.at(axis));
      sums.momentum_and_energy.at(axis) += mass * pose.velocity.at(axis);
      energy += mass * pose.velocity.at(axis) * pose.velocity.at(axis) / 2;
      for (std::size_t other = 0; other < 3; ++other)
        energy += spin.at(axis) * tensor.at(axis).at(other) * spin.at(other) / 2;
    }
    sums.moment_and_mass[3] += mass;
  }
}

std::vector<std::string> angle_columns(int dimensions) {
  if (dimensions == 2) return {"angle"};
  return {"roll", "pitch", "yaw"};
}

std::vector<double> angles_of(int dimensions, const Pose& pose) {
  const auto& [x, y, z] = pose.rotation;
  if (dimensions == 2) return {std::atan2(y[0], x[0])};
  return {std::atan2(z[1], z[2]), std::atan2(-z[0], std::hypot(z[1], z[2])), std::atan2(y[0], x[0])};
}

}  // namespace sphagnum
