#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <ranges>
#include <sphagnum/internal/levels.hpp>
#include <sphagnum/internal/true_shape.hpp>
#include <sphagnum/support/vectors.hpp>

#include "built_in_plugins.hpp"
#include "sensor.hpp"

namespace sphagnum {
namespace {

/// The ray is sampled so many times a radius.
constexpr std::size_t nodes_in_radius = 12;

/// Above zero where the ray is inside a solid. A wall beside the ray has a share all along it, so a face
/// across the ray is where the share has risen halfway from the least nearby to 1.
double solidity(std::span<const Shares> nodes, std::size_t node) {
  if (nodes[node].solid == 0) return -0.5;
  const std::size_t first = node - std::min(node, nodes_in_radius);
  const auto near = nodes.first(std::min(node + nodes_in_radius + 1, nodes.size())).subspan(first);
  const double beside = std::ranges::min(near, {}, &Shares::solid).solid;
  return nodes[node].solid - std::min((1 + beside) / 2, Shares::buried);
}

/// On a beach the water ends in a thin wedge, which fills much less than half of the open space. A place
/// there is wet if the fluid around it fills the open space below it.
double wet_by_level(const Shares& node) {
  constexpr double least_open_share = 0.01;
  return std::clamp(2 * node.fluid / std::max(0.5 - node.solid_below, least_open_share) - 1.5, 0.0, 1.0);
}

std::vector<double> wetness(std::span<const Shares> nodes, bool is_slanted) {
  std::vector<double> wet(nodes.size());
  std::ranges::transform(nodes, wet.begin(), &Shares::wet);
  // Only what joins deep water counts, so drops on the beach do not.
  const auto spread = [&](auto order) {
    bool is_joined = false;
    for (const std::size_t k : order) {
      if (is_joined && nodes[k].solid > 0) wet[k] = wet_by_level(nodes[k]);
      is_joined = nodes[k].wet() == 1 || (is_joined && wet[k] > 0);
    }
  };
  if (!is_slanted) return wet;
  spread(std::views::iota(std::size_t{0}, nodes.size()));
  spread(std::views::iota(std::size_t{0}, nodes.size()) | std::views::reverse);
  return wet;
}

/// In intervals between nodes. A solid counts if there is water on both of its sides. `owned` has the share
/// of the interval before each node that counts.
double wetted_intervals(std::span<const Shares> nodes, std::span<const double> wet,
                        std::span<const double> owned) {
  double wetted = 0;
  double in_solid = 0;
  double wet_before_solid = 1;
  for (std::size_t k = 1; k < nodes.size(); ++k) {
    const double low = solidity(nodes, k - 1);
    const double high = solidity(nodes, k);
    if (low < 0 && high < 0) {
      wetted += owned[k] * (wet[k - 1] + wet[k]) / 2;
    } else if (low < 0) {
      wet_before_solid = wet[k - 1];
      in_solid = owned[k] * high / (high - low);
      wetted += (owned[k] - in_solid) * wet_before_solid;
    } else if (high < 0) {
      const double share = owned[k] * low / (low - high);
      wetted += (owned[k] - share) * wet[k] + (in_solid + share) * std::min(wet_before_solid, wet[k]);
    } else {
      in_solid += owned[k];
    }
  }
  return wetted;
}

/// The share of a short way from a place that lies on a level.
double owned_share(const Context& level, const Vector& place, const Vector& way) {
  const bool owns_start = owns_place(level, place);
  if (owns_start == owns_place(level, place + way)) return owns_start ? 1 : 0;
  double edge = 0.5;
  for (int halving = 2; halving < 14; ++halving)
    edge += std::ldexp(owns_place(level, place + edge * way) == owns_start ? 1 : -1, -halving);
  return owns_start ? edge : 1 - edge;
}

class Gauge : public Sensor {
 public:
  Gauge(Context& context, const Options& options) : Sensor(context, options, false) {
    const World& world = context.world;
    if (!world.spacing)
      throw InputError(options.where(),
                       "'gauge' needs the scene's 'spacing', which gives particles their volume");
    Vector& direction = sites_.direction =
        options.has("direction") ? options.vector("direction") : world.up();
    const double size = std::hypot(direction[0], direction[1], direction[2]);
    if (size == 0) throw InputError(options.where("direction"), "'direction' must not be zero");
    sites_.length = options.has("length") ? options.real("length") : std::numeric_limits<double>::infinity();
    for (std::size_t axis = 0; axis < world.axes(); ++axis) {
      direction[axis] /= size;
      if (world.period(axis) == 0 || direction[axis] == 0) continue;
      // Particles are seen at their images nearest to the ray's start.
      const double longest = (world.period(axis) / 2 - radius_) / std::abs(direction[axis]);
      if (sites_.length <= longest) continue;
      throw InputError(options.where("length"),
                       fmt::format("this ray runs along the periodic direction {}; give it a 'length' below "
                                   "{:.4g} m, or another 'direction'",
                                   axis_names(3)[axis], longest));
    }
  }

  void prepare() override { prepare_readings({"height"}, {}); }

 private:
  /// A particle as the ray sees it.
  struct Passing {
    double along;
    double squared_gap;
    /// Above the ray's start.
    double height;
    Shares volume;
  };

  void measure(const Sites& sites, std::size_t site, std::vector<double>& row) const override {
    double height = 0;
    for (const View& view : views_) height += view.is_needed ? wetted_length(view, sites, site) : 0;
    row.push_back(height);
  }

  /// Of the part of the ray for which the view speaks.
  double wetted_length(const View& view, const Sites& sites, std::size_t site) const {
    const Vector up = context_.world.up();
    std::vector<Passing> particles;
    for (const bool is_solid : {false, true}) {
      for (const Nearby& nearby : is_solid ? view.solids : view.measured) {
        for (const auto& [offset, volume, values] : nearby.of_site(site)) {
          Passing& particle =
              particles.emplace_back(0, 0, dot(offset, up), is_solid ? Shares{0, volume} : Shares{volume, 0});
          for (std::size_t axis = 0; axis < 3; ++axis) particle.along += offset[axis] * sites.direction[axis];
          for (std::size_t axis = 0; axis < 3; ++axis)
            particle.squared_gap += std::pow(offset[axis] - particle.along * sites.direction[axis], 2);
        }
      }
    }
    std::ranges::stable_sort(particles, {}, &Passing::along);
    const double last = std::ceil(sites.length / view.radius * nodes_in_radius);
    const double interval = std::isfinite(last) ? sites.length / last : view.radius / nodes_in_radius;
    const double rise = dot(sites.direction, up);
    const auto [nodes, distances] = sample(view, particles, interval, last, rise);
    std::vector<double> owned;
    for (const double along : distances)
      owned.push_back(owned_share(*view.context, sites.points[site] + along * sites.direction,
                                  -interval * sites.direction));
    const bool is_slanted = fills_true_shapes(context_) && length(context_.world.gravity) > 0 &&
                            std::abs(rise) > 0.01 && std::abs(rise) < 0.99;
    return interval * wetted_intervals(nodes, wetness(nodes, is_slanted), owned);
  }

  /// The nodes up to the `last`, and how far along the ray each is. Of an empty stretch only the ends are
  /// kept, so a far drop costs nothing.
  std::pair<std::vector<Shares>, std::vector<double>> sample(const View& view,
                                                             std::span<const Passing> particles,
                                                             double interval, double last,
                                                             double rise) const {
    std::vector<Shares> nodes;
    std::vector<double> distances;
    // So that an endless ray's nodes can be counted.
    last = std::min(last, 0x1p50);
    for (std::int64_t node = 0; static_cast<double>(node) <= last; ++node) {
      const double along = static_cast<double>(node) * interval;
      while (!particles.empty() && particles[0].along <= along - view.radius)
        particles = particles.subspan(1);
      Shares& shares = nodes.emplace_back();
      distances.push_back(along);
      if (particles.empty()) break;
      for (const Passing& particle : particles) {
        const double ahead = particle.along - along;
        if (ahead >= view.radius) break;
        const double weight = kernel(view, ahead * ahead + particle.squared_gap);
        shares.fluid += weight * particle.volume.fluid;
        shares.solid += weight * particle.volume.solid;
        const double below = (rise * along - particle.height) / *view.context->world.spacing;
        shares.solid_below += weight * particle.volume.solid * std::clamp(below + 0.5, 0.0, 1.0);
      }
      const double next_empty = std::min((particles[0].along - view.radius) / interval, last);
      node = std::max(node, static_cast<std::int64_t>(next_empty) - 1);
    }
    return {nodes, distances};
  }
};

}  // namespace

void add_gauge(Registry& registry) {
  registry.add(StageType{
      .name = "gauge",
      .doc =
          "Writes NAME.csv with the `height` of the water above a point, or above several: the wetted length "
          "of a ray. Air and spray do not count, and a solid does if water covers it.",
      .parameters = sensor_parameters("gauge", {{.name = "direction",
                                                 .type = ParameterType::vector,
                                                 .doc = "Of the ray. Default: up.",
                                                 .optional = true},
                                                {.name = "length",
                                                 .doc = "Of the ray. Default: endless.",
                                                 .unit = "m",
                                                 .optional = true,
                                                 .positive = true}}),
      .make = construct<Gauge>,
      .phase = Phase::output,
      .runs_split = true});
}

}  // namespace sphagnum
