#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <sphagnum/internal/group_notes.hpp>
#include <sphagnum/support/connected_parts.hpp>
#include <sphagnum/support/point_grid.hpp>
#include <utility>

#include "built_in_plugins.hpp"

namespace sphagnum {
namespace {

/// In spacings. A particle on a face is one from the solid's nearest, or more in a thinning tongue. One of
/// the second layer is two away.
constexpr double wetting_reach = 1.75;
/// In spacings. A film that is thinner than one is a row of particles with gaps, and counts up to this gap.
constexpr double widest_gap = 4;

class Runup : public Stage {
 public:
  Runup(Context& context, const Options& options)
      : context_(context),
        fluids_(select_liquids(context, options)),
        solid_(context.group(options.text("on"))),
        file_(options.text("name").value + ".csv") {
    if (!is_solid(solid_.kind())) {
      throw InputError(options.where("on"),
                       fmt::format("'{}' is of the kind '{}'; name the wall or body that the water runs up",
                                   solid_.name(), name_of(solid_.kind())));
    }
    if (fluids_.empty() || std::ranges::count(fluids_, GroupKind::fluid, &Group::kind) < std::ssize(fluids_))
      throw InputError(options.where("groups"), "'runup' is that of a fluid; name one");
    context.output.claim(file_, options.where("name"));
  }

  void start() override { table_.emplace(context_.output, file_, std::vector<std::string>{"height"}); }

  void run() override {
    const World& world = context_.world;
    std::vector<HostVectors> positions;
    std::ranges::transform(fluids_, std::back_inserter(positions),
                           [](const Group* fluid) { return HostVectors(fluid->position()); });
    const ConnectedParts parts(world, context_.ranks, positions);
    const std::size_t main_part = largest_of(parts, positions);
    find_solid();
    // Those that touch the solid, in the main body and apart from it.
    std::vector<Vector> wetted;
    std::vector<Vector> loose;
    for (const HostVectors& points : positions) {
      for (std::size_t k = 0, run = 0; k < points.size(); ++k) {
        const Vector point = points[k];
        if (solid_points_->has_point_near(point))
          (parts.part_of(point, run) == main_part ? wetted : loose).push_back(point);
      }
    }
    wetted = context_.ranks.join(std::move(wetted));
    const std::size_t of_main_body = wetted.size();
    add_film(context_.ranks.join(std::move(loose)), wetted);
    double highest = -std::numeric_limits<double>::infinity();
    // A film is thinner than its particles, so it ends at their centres.
    for (std::size_t k = 0; k < wetted.size(); ++k) {
      const double center = dot(wetted[k] + world.origin, world.up());
      if (center + *world.spacing / 2 <= highest) continue;
      const double above = wetted_above(wetted[k]);
      highest = std::max(highest, center + (k < of_main_body ? above : std::min(above, 0.0)));
    }
    table_->add_row(context_.time, std::array{std::isfinite(highest) ? highest : std::nan("")});
  }

  double output_bytes() const override { return 40; }

 private:
  std::size_t largest_of(const ConnectedParts& parts, std::span<const HostVectors> positions) const {
    const std::vector<std::size_t> numbers = parts.all();
    if (numbers.empty()) return 0;
    std::vector<double> counts(numbers.back() + 1);
    for (const HostVectors& points : positions) {
      for (std::size_t k = 0, run = 0; k < points.size(); ++k) ++counts[parts.part_of(points[k], run)];
    }
    counts = context_.ranks.sum(std::move(counts));
    return static_cast<std::size_t>(std::ranges::max_element(counts) - counts.begin());
  }

  /// From a particle up to the top of its cell, or to the solid's top where that is under water.
  double wetted_above(const Vector& point) const {
    const double spacing = *context_.world.spacing;
    double top = -std::numeric_limits<double>::infinity();
    solid_surroundings_->for_each_near(
        point, [&](const Vector& offset) { top = std::max(top, dot(offset, context_.world.up())); });
    // The quarter is for a gentle beach, which meets the level far from the last particle.
    return std::min(top + spacing / 4, 0.0) + spacing / 2;
  }

  /// Adds the loose particles that a chain of short gaps ties to the wetted ones.
  void add_film(std::vector<Vector> loose, std::vector<Vector>& wetted) const {
    std::ranges::sort(loose, {}, [&](const Vector& point) { return dot(point, context_.world.up()); });
    PointGrid reached = empty_grid(widest_gap);
    if (!loose.empty()) reached.add(wetted);
    for (std::size_t count = 0; std::exchange(count, loose.size()) != loose.size();) {
      std::vector<Vector> left;
      for (const Vector& point : loose) {
        const bool is_tied = reached.has_point_near(point);
        (is_tied ? wetted : left).push_back(point);
        if (is_tied) reached.add(std::vector{point});
      }
      loose = std::move(left);
    }
  }

  PointGrid empty_grid(double spacings) const {
    const World& world = context_.world;
    const double reach = spacings * *world.spacing;
    return {world.axes(), Box{world.periodic.min - world.origin, world.periodic.max - world.origin}, reach,
            4 * reach};
  }

  void find_solid() {
    if (solid_points_ && !context_.solids().moves(solid_)) return;
    const std::vector<Vector> points = solid_.ranks.join(solid_.position().read_vectors());
    solid_points_.emplace(empty_grid(wetting_reach)).add(points);
    solid_surroundings_.emplace(empty_grid(widest_gap)).add(points);
  }

  Context& context_;
  Groups fluids_;
  const Group& solid_;
  std::string file_;
  /// The solid's particles, within the two reaches.
  std::optional<PointGrid> solid_points_;
  std::optional<PointGrid> solid_surroundings_;
  std::optional<Table> table_;
};

}  // namespace

void add_runup(Registry& registry) {
  registry.add(
      StageType{.name = "runup",
                .doc = "Writes NAME.csv with the `height` of the highest point of a solid that the main body "
                       "of water wets, counted from the "
                       "scene's zero. Spray and puddles do not count. It is NaN while the solid is dry.",
                .parameters = {{.name = "name",
                                .type = ParameterType::text,
                                .doc = "The table's name.",
                                .default_value = yaml("runup")},
                               {.name = "on", .type = ParameterType::text, .doc = "It is the wall or body."},
                               every_parameter(),
                               groups_parameter("the fluids")},
                .make = construct<Runup>,
                .phase = Phase::output,
                .runs_split = true});
}

}  // namespace sphagnum
