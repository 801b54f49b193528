#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <sphagnum/internal/group_notes.hpp>
#include <sphagnum/internal/slices.hpp>
#include <sphagnum/internal/true_shape.hpp>

#include <sphagnum/support/field_choice.hpp>
#include <sphagnum/support/vectors.hpp>
#include "built_in_plugins.hpp"
#include "plane_fit.hpp"
#include "sensor.hpp"

namespace sphagnum {
namespace {

class Probe : public Sensor {
 public:
  Probe(Context& context, const Options& options) : Sensor(context, options), options_(options) {
    reads_material_ = followed_ != nullptr && is_elastic(*followed_) &&
                      (!options.has("groups") || (groups_.size() == 1 && groups_[0] == followed_));
    if (reads_material_) groups_ = {&context.group(options.text("follow"))};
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
      if (name.value == "pressure" && fills_true_shapes(context_) &&
          context_.definitions.contains("background_pressure")) {
        pressure_column_ = columns.size();
        background_pressure_ = Formula({context_.definitions.at("background_pressure")}, {}).evaluate()[0];
      }
      if (name.value == "position") position_column_ = columns.size();
      std::ranges::copy(columns_of(shared_field(groups_, name), context_.world.dimensions),
                        std::back_inserter(columns));
    }
    width_ = columns.size();
    columns.emplace_back("wet");
    prepare_readings(columns, fields);
  }

  std::vector<double> readings() override {
    if (!reads_material_) return Sensor::readings();
    std::vector<std::vector<double>> rows(site_count());
    for (const Field* field : reads) {
      const auto width = static_cast<std::size_t>(field->components());
      std::vector<double> values = material_points_->values(*field);
      if (field == &followed_->position()) {
        const std::vector<Vector> places = material_points_->places();
        for (std::size_t k = 0; k < values.size(); ++k) values[k] = places[k / width].at(k % width);
      }
      for (std::size_t k = 0; k < values.size(); ++k) rows[k / width].push_back(values[k]);
    }
    // The last column of each point is `wet`, which ends when the point leaves the domain.
    const std::vector<double> densities = material_points_->values(followed_->field("density"));
    for (std::size_t site = 0; site < rows.size(); ++site) {
      if (densities[site] == 0) std::ranges::fill(rows[site], 0);
      rows[site].push_back(densities[site] == 0 ? 0 : 1);
    }
    return concatenated(std::move(rows));
  }

 private:
  void measure(const Sites& sites, std::size_t site, std::vector<double>& row) const override {
    std::vector<Sample> samples;
    const bool is_sharp = fills_true_shapes(context_) && !options_.has("radius");
    const View& view = view_at(sites.points[site]);
    Shares shares{.solid = solid_share(view, site)};
    for (const Nearby& nearby : view.measured) {
      for (const auto& [offset, volume, values] : nearby.of_site(site)) {
        const double weight = volume * kernel(view, squared_length(offset));
        if (weight == 0) continue;
        // The wide kernel of flow would blunt peaks. Its square is three quarters as wide, and has the same
        // reach.
        const double closeness = is_sharp ? weight / (volume * kernel(view, 0)) : 1;
        samples.push_back({offset / view.radius, weight * closeness, values});
        shares.fluid += weight;
      }
    }
    const double wet = is_cloud() ? static_cast<double>(is_among(samples)) : shares.wet();
    const std::size_t first = row.size();
    row.resize(first + width_);
    // A slope holds up to the surface, and fades beyond it.
    if (wet > 0) std::ranges::copy(fit_planes(samples, std::min(2.5 * wet, 1.0)), row.data() + first);
    if (pressure_column_ && wet > 0) {
      // A slope that is carried past the particles must not invent a suction that none of them has.
      double least = background_pressure_;
      for (const Sample& sample : samples) least = std::min(least, sample.values[*pressure_column_]);
      row[first + *pressure_column_] = std::max(row[first + *pressure_column_], least);
    }
    for (std::size_t axis = 0; position_column_ && axis < context_.world.axes(); ++axis)
      row[first + *position_column_ + axis] = sites.points[site][axis];
    row.push_back(wet);
  }

  std::string doubt(const Sites& sites, std::size_t site) const override {
    const View& view = view_at(sites.points[site]);
    if (is_cloud() || reads_material_ || solid_share(view, site) < Shares::buried) return {};
    return "lies inside a solid; move it to the face";
  }

  double solid_share(const View& view, std::size_t site) const {
    double share = 0;
    for (const Nearby& nearby : view.solids) {
      for (const Nearby::Particle& particle : nearby.of_site(site))
        share += particle.volume * kernel(view, squared_length(particle.offset));
    }
    return share;
  }

  /// Points have no volume, and so no surface.
  bool is_cloud() const { return std::ranges::count(groups_, GroupKind::points, &Group::kind) > 0; }

  /// As for a grid's node: a point, or the centre of those in reach, is within half of the radius.
  static bool is_among(const std::vector<Sample>& samples) {
    Vector center{};
    for (const Sample& sample : samples) {
      if (squared_length(sample.offset) < 0.25) return true;
      center = center + sample.offset / static_cast<double>(samples.size());
    }
    return !samples.empty() && squared_length(center) < 0.25;
  }

  Options options_;
  /// It reads the elastic group that it follows.
  bool reads_material_ = false;
  std::size_t width_ = 0;
  std::optional<std::size_t> position_column_;
  std::optional<std::size_t> pressure_column_;
  double background_pressure_ = 0;
};

}  // namespace

std::unique_ptr<Sensor> make_probe(Context& context, const Options& options) {
  return std::make_unique<Probe>(context, options);
}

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
                .make = make_probe,
                .phase = Phase::output,
                .runs_split = true});
}

}  // namespace sphagnum
