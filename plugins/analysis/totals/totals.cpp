#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <sphagnum/internal/group_notes.hpp>
#include <sphagnum/internal/levels.hpp>
#include <sphagnum/internal/true_shape.hpp>
#include <sphagnum/support/field_choice.hpp>
#include <sphagnum/support/vectors.hpp>

#include "built_in_plugins.hpp"
#include "sums.hpp"

namespace sphagnum {
namespace {

Group& only_group(const Context& context, const Options& options) {
  const Groups groups =
      options.has("of") ? context.select(options.names("of")) : select_liquids(context, options);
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
    stage_on_levels(context).needs_gathering = false;
    if (group_.kind() == GroupKind::deformable) context.requested_fields.insert("strain_energy");
    context.output.claim(file_, options.where("name"));
    if (options.has("fields")) names_ = options.names("fields");
    for (const Text& name : names_) context.requested_fields.insert(name.value);
    if (!options.has("within")) {
      notes_on(context, group_).totals = file_;
      return;
    }
    if (group_.kind() == GroupKind::body)
      throw InputError(
          options.where("within"),
          "a body's totals are those of the whole; leave 'within' out, or add the stage 'poses'");
    region_ = make_region(context, options.setting("within"));
  }

  void prepare() override {
    for (const Text& name : names_) {
      shared_field({&group_}, name);
      if (std::ranges::count(reads, &group_.field(name.value)) == 0)
        reads.push_back(&group_.field(name.value));
    }
  }

  void start() override {
    const int dimensions = context_.world.dimensions;
    std::vector<std::string> columns{"count", "mass"};
    for (const char* vector : {"center_", "momentum_", "min_", "max_"}) {
      for (const std::string& axis : axis_names(dimensions)) columns.push_back(vector + axis);
    }
    columns.insert(columns.end(), {"kinetic_energy", "potential_energy"});
    if (has_internal_energy()) columns.emplace_back("internal_energy");
    if (is_single_body()) {
      std::ranges::copy(angle_columns(dimensions), std::back_inserter(columns));
      for (const char* ending : dimensions == 2 ? std::vector{""} : std::vector{"_x", "_y", "_z"})
        columns.push_back(std::string("angular_velocity") + ending);
    }
    for (const Field* field : reads) {
      std::vector<std::string> parts = columns_of(field->declaration(), dimensions);
      if (has_length(*field)) parts.push_back(field->name());
      for (const std::string& part : parts)
        columns.insert(columns.end(), {part + "_mean", part + "_min", part + "_max"});
    }
    table_.emplace(context_.output, file_, columns);
  }

  void run() override {
    const World& world = context_.world;
    gather_levels(context_, group_);
    const std::vector<std::size_t> indices = chosen_particles();
    Sums sums = region_ ? sum_on_host(group_, indices) : sum_on_device(group_);
    if (group_.kind() == GroupKind::body) take_from_bodies(context_, group_, sums);
    const auto count = static_cast<double>(region_ ? group_.ranks.sum(indices.size()) : group_.total());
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
    if (has_internal_energy()) row.push_back(internal_energy(indices));
    if (is_single_body()) {
      const Pose pose = context_.solids().pose(group_);
      std::ranges::copy(angles_of(world.dimensions, pose), std::back_inserter(row));
      row.insert(row.end(), pose.angular_velocity.begin() + (world.dimensions == 2 ? 2 : 0),
                 pose.angular_velocity.end());
    }
    for (const Field* field : reads) add_statistics(*field, indices, mass > 0, row);
    table_->add_row(context_.time, row);
  }

 private:
  /// The released schemes keep their columns. Those that fill true shapes are `flow` and its extensions.
  bool has_internal_energy() const { return fills_true_shapes(context_); }
  bool is_single_body() const {
    return group_.kind() == GroupKind::body && !context_.solids().holds_many(group_);
  }
  static bool has_length(const Field& field) {
    return field.declaration().type == FieldType::vector && field.declaration().count == 1;
  }

  /// The indices of this rank's particles that count, if the host needs them.
  std::vector<std::size_t> chosen_particles() const {
    std::vector<std::size_t> indices(region_ || has_internal_energy() || !reads.empty() ? group_.size() : 0);
    std::iota(indices.begin(), indices.end(), 0);
    if (!region_) return indices;
    const std::vector<Vector> positions = group_.position().read_vectors();
    std::erase_if(indices,
                  [&](std::size_t k) { return !region_->contains(positions[k] + context_.world.origin); });
    return indices;
  }

  /// The elastic energy of a fluid's compression, or of a solid's strain.
  double internal_energy(std::span<const std::size_t> indices) const {
    const bool deforms = group_.kind() == GroupKind::deformable;
    if (group_.kind() != GroupKind::fluid && !deforms) return 0;
    const std::vector<double> masses = masses_of(group_);
    const std::vector<double> energies =
        deforms ? group_.field("strain_energy").read()
                : apply_material_function(context_, group_, "energy_of", group_.field("density").read());
    double sum = 0;
    for (const std::size_t k : indices) sum += masses[k] * energies[k];
    return group_.ranks.sum(std::vector{sum})[0];
  }

  /// Appends the mean, the least and the greatest of each component, and of a vector's length.
  void add_statistics(const Field& field, std::span<const std::size_t> indices, bool is_by_mass,
                      std::vector<double>& row) const {
    const std::vector<double> values = field.read();
    const std::vector<double> weights =
        is_by_mass ? masses_of(group_) : std::vector<double>(group_.size(), 1);
    const auto width = static_cast<std::size_t>(field.components());
    const Vector shift = &field == &group_.position() ? context_.world.origin : Vector{};
    for (std::size_t part = 0; part < width + (has_length(field) ? 1 : 0); ++part) {
      std::vector<double> sums(2);
      std::vector<double> bounds(2, -std::numeric_limits<double>::infinity());
      for (const std::size_t k : indices) {
        Vector vector = shift;
        for (std::size_t axis = 0; has_length(field) && axis < width; ++axis)
          vector[axis] += values[k * width + axis];
        const double value = !has_length(field) ? values[k * width + part]
                             : part < width     ? vector[part]
                                                : length(vector);
        sums[0] += weights[k] * value;
        sums[1] += weights[k];
        bounds[0] = std::max(bounds[0], -value);
        bounds[1] = std::max(bounds[1], value);
      }
      sums = group_.ranks.sum(std::move(sums));
      bounds = group_.ranks.max(std::move(bounds));
      for (const double value : {sums[0] / sums[1], -bounds[0], bounds[1]})
        row.push_back(sums[1] > 0 ? value : std::numeric_limits<double>::quiet_NaN());
    }
  }

  Context& context_;
  Group& group_;
  std::string file_;
  std::vector<Text> names_;
  std::optional<Region> region_;
  std::optional<Table> table_;
};

}  // namespace

void add_totals(Registry& registry) {
  registry.add(
      StageType{.name = "totals",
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
                                .doc = "The group. Default: the only liquid, or else the only group.",
                                .optional = true},
                               groups_parameter("see `of`, for which it may stand"),
                               {.name = "within",
                                .type = ParameterType::list,
                                .doc = "Shapes. Only the particles in them count.",
                                .optional = true},
                               {.name = "fields",
                                .type = ParameterType::names,
                                .doc = "Each adds `FIELD_mean`, by mass, `FIELD_min` and `FIELD_max`. A "
                                       "vector has them for each component, and for its length.",
                                .optional = true},
                               every_parameter()},
                .make = construct<Totals>,
                .phase = Phase::output,
                .runs_split = true});
}

}  // namespace sphagnum
