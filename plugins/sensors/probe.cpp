#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "built_in/plugins.hpp"
#include "gradient/fields.hpp"
#include "plane_fit.hpp"
#include "sensor.hpp"

namespace sphagnum {
namespace {

double squared_length(const Vector& vector) {
  return vector[0] * vector[0] + vector[1] * vector[1] + vector[2] * vector[2];
}

std::vector<std::string> columns_of(const FieldDeclaration& field, int dimensions) {
  std::vector<std::string> parts;
  for (const std::string& row : axis_names(dimensions)) {
    if (field.type == FieldType::vector) parts.push_back("_" + row);
    if (field.type != FieldType::matrix) continue;
    for (const std::string& column : axis_names(dimensions))
      parts.push_back(fmt::format("_{}{}", row, column));
  }
  if (parts.empty()) parts.emplace_back();
  std::vector<std::string> columns;
  for (int k = 0; k < field.count; ++k) {
    for (const std::string& part : parts)
      columns.push_back(field.count > 1 ? fmt::format("{}_{}{}", field.name, k, part) : field.name + part);
  }
  return columns;
}

class Probe : public Sensor {
 public:
  Probe(Context& context, const Options& options) : Sensor(context, options), options_(options) {
    if (!options.has("fields")) return;
    for (const Text& name : options.names("fields")) context.requested_fields.insert(name.value);
  }

  void prepare() override {
    std::vector<Text> fields;
    std::vector<std::string> columns;
    for (const Text& name :
         options_.has("fields") ? options_.names("fields") : usual_fields(groups_, options_.where())) {
      if (std::ranges::count(fields, name.value, &Text::value) > 0) continue;
      fields.push_back(name);
      if (name.value == "position") position_column_ = columns.size();
      std::ranges::copy(columns_of(shared_field(groups_, name), context_.world.dimensions),
                        std::back_inserter(columns));
    }
    width_ = columns.size();
    columns.emplace_back("wet");
    prepare_readings(columns, fields);
  }

 private:
  void measure(const Sites& sites, std::size_t site, std::vector<double>& row) const override {
    std::vector<Vector> offsets;
    std::vector<double> weights;
    std::vector<std::span<const double>> values;
    Shares shares{.solid = solid_share(site)};
    for (const Nearby& nearby : measured_) {
      for (const auto& [offset, volume, own] : nearby.of_site(site)) {
        offsets.push_back({offset[0] / radius_, offset[1] / radius_, offset[2] / radius_});
        shares.fluid += weights.emplace_back(volume * kernel(squared_length(offset)));
        values.push_back(own);
      }
    }
    const double wet = is_cloud() ? static_cast<double>(is_among(offsets)) : shares.wet();
    std::vector<double> reading(width_);
    if (wet > 0) {
      for (double& weight : weights) weight /= shares.fluid;
      weights = plane_weights(offsets, std::move(weights));
      for (std::size_t k = 0; k < weights.size(); ++k) {
        for (std::size_t part = 0; part < width_; ++part) reading[part] += weights[k] * values[k][part];
      }
    }
    for (std::size_t axis = 0; position_column_ && axis < context_.world.axes(); ++axis)
      reading[*position_column_ + axis] = sites.points[site][axis];
    row.insert(row.end(), reading.begin(), reading.end());
    row.push_back(wet);
  }

  std::string doubt(std::size_t site) const override {
    if (is_cloud() || solid_share(site) < Shares::buried) return {};
    return "lies inside a solid; move it to the face";
  }

  double solid_share(std::size_t site) const {
    double share = 0;
    for (const Nearby& nearby : solids_) {
      for (const Nearby::Particle& particle : nearby.of_site(site))
        share += particle.volume * kernel(squared_length(particle.offset));
    }
    return share;
  }

  /// Points have no volume, and so no surface.
  bool is_cloud() const { return std::ranges::count(groups_, GroupKind::points, &Group::kind) > 0; }

  /// As for a grid's node: a point, or the centre of those in reach, is within half of the radius.
  static bool is_among(const std::vector<Vector>& offsets) {
    Vector center{};
    for (const Vector& offset : offsets) {
      if (squared_length(offset) < 0.25) return true;
      for (std::size_t axis = 0; axis < 3; ++axis)
        center[axis] += offset[axis] / static_cast<double>(offsets.size());
    }
    return squared_length(center) < 0.25 &&
           std::ranges::any_of(offsets, [](const Vector& offset) { return squared_length(offset) < 1; });
  }

  Options options_;
  std::size_t width_ = 0;
  std::optional<std::size_t> position_column_;
};

}  // namespace

void add_probe(Registry& registry) {
  registry.add(
      StageType{.name = "probe",
                .doc = "Writes NAME.csv with fields at a point or at several, exactly where they are linear, "
                       "at a wall too. "
                       "`wet` is 1 in the fluid and 0.5 on its surface; where it is 0, so are the fields.",
                .parameters = sensor_parameters(
                    "probe", {{.name = "fields",
                               .type = ParameterType::names,
                               .doc = "`position` gives the probe's own. Default: all reals but scratch.",
                               .optional = true}}),
                .make = construct<Probe>,
                .phase = Phase::output});
}

}  // namespace sphagnum
