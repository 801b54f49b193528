#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <sphagnum/internal/launching.hpp>
#include <sphagnum/internal/true_shape.hpp>
#include <sphagnum/kernel.hpp>

#include "built_in_plugins.hpp"
#include "embedded/kernels/plugins/analysis/totals/totals.cl.hpp"

namespace sphagnum {
namespace {

/// The particles that one work-item sums.
constexpr std::size_t longest_run = 256;

/// The rows of totals.cl.
struct Sums {
  std::array<double, 4> position{};
  std::array<double, 4> moment_and_mass{};
  std::array<double, 4> momentum_and_energy{};
  std::array<double, 4> low{};
  std::array<double, 4> high{};
};

/// A body's particles have the mass of the fluid that they displace, so its own sums come from its state.
void take_from_body(const World& world, const Pose& pose, const Inertia& inertia, Sums& sums) {
  const Vector spin = Pose{.rotation = pose.rotation}.unmoved(pose.angular_velocity);
  double energy = 0;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    sums.moment_and_mass.at(axis) = inertia.mass * (pose.center.at(axis) - world.origin.at(axis));
    sums.momentum_and_energy.at(axis) = inertia.mass * pose.velocity.at(axis);
    energy += inertia.mass * pose.velocity.at(axis) * pose.velocity.at(axis) / 2;
    for (std::size_t other = 0; other < 3; ++other)
      energy += spin.at(axis) * inertia.tensor.at(axis).at(other) * spin.at(other) / 2;
  }
  sums.moment_and_mass[3] = inertia.mass;
  sums.momentum_and_energy[3] = energy;
}

std::vector<std::string> body_columns(int dimensions) {
  if (dimensions == 2) return {"angle", "angular_velocity"};
  return {"roll", "pitch", "yaw", "angular_velocity_x", "angular_velocity_y", "angular_velocity_z"};
}

/// The angles are those of a motion table: about x, then y, then z.
std::vector<double> body_row(int dimensions, const Pose& pose) {
  const auto& [x, y, z] = pose.rotation;
  const Vector& spin = pose.angular_velocity;
  if (dimensions == 2) return {std::atan2(y[0], x[0]), spin[2]};
  return {std::atan2(z[1], z[2]),
          std::atan2(-z[0], std::hypot(z[1], z[2])),
          std::atan2(y[0], x[0]),
          spin[0],
          spin[1],
          spin[2]};
}

Group& only_group(const Context& context, const Options& options) {
  const Groups groups = options.has("of") ? context.select(options.names("of")) : context.select(options);
  if (groups.size() == 1) return *groups[0];
  throw InputError(
      options.where("of"),
      fmt::format("'totals' is of one group, not of {}; name it with the key 'of'", groups.size()));
}

class Totals : public Stage {
 public:
  Totals(Context& context, const Options& options)
      : context_(context), group_(only_group(context, options)), file_(options.text("name").value + ".csv") {
    context.requested_fields.insert({"mass", "velocity"});
    context.output.claim(file_, options.where("name"));
  }

  void start() override {
    std::vector<std::string> columns{"count", "mass"};
    for (const char* vector : {"center_", "momentum_", "min_", "max_"}) {
      for (const std::string& axis : axis_names(context_.world.dimensions)) columns.push_back(vector + axis);
    }
    columns.insert(columns.end(), {"kinetic_energy", "potential_energy"});
    if (has_internal_energy()) columns.emplace_back("internal_energy");
    if (group_.kind() == GroupKind::body) {
      for (const std::string& name : body_columns(context_.world.dimensions)) columns.push_back(name);
    }
    table_.emplace(context_.output, file_, columns);
  }

  void run() override {
    const World& world = context_.world;
    Sums sums = sum_on_device();
    std::vector<double> turning;
    if (group_.kind() == GroupKind::body) {
      const Pose pose = context_.solids().pose(group_);
      take_from_body(world, pose, context_.solids().inertia(group_), sums);
      turning = body_row(world.dimensions, pose);
    }
    const auto count = static_cast<double>(group_.total());
    const double mass = sums.moment_and_mass[3];
    std::vector<double> row{count, mass};
    const auto add_vector = [&](const auto& part) {
      for (std::size_t axis = 0; axis < world.axes(); ++axis) row.push_back(part(axis));
    };
    // An empty group is nowhere.
    const auto place = [&](std::size_t axis, double value) {
      return count > 0 ? world.origin.at(axis) + value : std::numeric_limits<double>::quiet_NaN();
    };
    add_vector([&](std::size_t axis) {
      return place(axis, mass > 0 ? sums.moment_and_mass.at(axis) / mass : sums.position.at(axis) / count);
    });
    add_vector([&](std::size_t axis) { return sums.momentum_and_energy.at(axis); });
    add_vector([&](std::size_t axis) { return place(axis, sums.low.at(axis)); });
    add_vector([&](std::size_t axis) { return place(axis, sums.high.at(axis)); });
    double potential = 0;
    for (std::size_t axis = 0; axis < world.axes(); ++axis)
      potential -= world.gravity.at(axis) * (sums.moment_and_mass.at(axis) + mass * world.origin.at(axis));
    row.insert(row.end(), {sums.momentum_and_energy[3], potential});
    if (has_internal_energy()) row.push_back(internal_energy());
    row.insert(row.end(), turning.begin(), turning.end());
    table_->add_row(context_.time, row);
  }

 private:
  /// The released schemes keep their columns. Those that fill true shapes are `flow` and its extensions.
  bool has_internal_energy() const { return fills_true_shapes(context_); }

  /// The elastic energy of a fluid's compression. Solids are rigid.
  double internal_energy() const {
    if (group_.kind() != GroupKind::fluid) return 0;
    const std::vector<double> masses = group_.field("mass").read();
    const std::vector<double> energies =
        apply_material_function(context_, group_, "energy_of", group_.field("density").read());
    return group_.ranks.sum(
        std::vector{std::inner_product(masses.begin(), masses.end(), energies.begin(), 0.0)})[0];
  }

  Sums sum_on_device() const {
    // A field that is missing, or the same for all, is passed as one row.
    std::vector<Array> single_rows;
    single_rows.reserve(2);
    const auto values_of = [&](const char* name, int components) -> std::pair<const Array&, int> {
      const Field* field = group_.find(name);
      if (field != nullptr && (field->components() != components || !is_real(field->scalar())))
        field = nullptr;
      if (field != nullptr && !field->uniform()) return {field->values(), 1};
      Array& row = single_rows.emplace_back(group_.device(), group_.real(), 1, components);
      row.write_converted(field != nullptr ? *field->uniform()
                                           : std::vector<double>(static_cast<std::size_t>(components)));
      return {row, 0};
    };
    const auto [velocities, velocity_stride] = values_of("velocity", group_.dimensions());
    const auto [masses, mass_stride] = values_of("mass", 1);
    // A GPU would wait long for the few work-items of a small group.
    const std::size_t run_length = group_.device().uses_vectors()
                                       ? longest_run
                                       : std::clamp<std::size_t>(group_.size() / 128, 8, longest_run);
    const Array rows(group_.device(), group_.real(), (group_.size() + run_length - 1) / run_length, 20);
    const std::string real = name_of(group_.real());
    const Kernel kernel(
        group_.device(), {packing_macros(), embedded::totals_cl}, "totals",
        {{"real", real}, {"real4", real + "4"}, {"DIMENSIONS", std::to_string(group_.dimensions())}});
    kernel.launch(rows.size(), kernel.group_size_up_to(16),
                  {{"count", group_.size()},
                   {"run", run_length},
                   {"positions", group_.position().values()},
                   {"velocities", velocities},
                   {"velocity_stride", velocity_stride},
                   {"masses", masses},
                   {"mass_stride", mass_stride},
                   {"rows", rows}});
    const std::vector<double> values = group_.ranks.join(rows.read_converted());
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

  Context& context_;
  Group& group_;
  std::string file_;
  std::optional<Table> table_;
};

}  // namespace

void add_totals(Registry& registry) {
  registry.add(StageType{.name = "totals",
                         .doc = "Writes NAME.csv with a group's `count`, `mass`, `center`, `momentum`, "
                                "`min`, `max`, `kinetic_energy` and `potential_energy`; under `flow` also "
                                "`internal_energy`. For a body they are "
                                "its own, with its angles and `angular_velocity`.",
                         .parameters = {{.name = "name",
                                         .type = ParameterType::text,
                                         .doc = "The table's name.",
                                         .default_value = yaml("totals")},
                                        {.name = "of",
                                         .type = ParameterType::text,
                                         .doc = "The group. Default: the only fluid, or else the only group.",
                                         .optional = true},
                                        groups_parameter("see `of`, for which it may stand"),
                                        every_parameter()},
                         .make = construct<Totals>,
                         .phase = Phase::output,
                         .runs_split = true});
}

}  // namespace sphagnum
