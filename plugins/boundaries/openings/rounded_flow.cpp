// An opening passes whole columns of particles, so its flow is that of its size rounded to them.
#include "rounded_flow.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include <sphagnum/support/vectors.hpp>

namespace sphagnum {
namespace {

constexpr double greatest_flow_error = 0.02;
/// The moments of the run at which the flows are compared, and the points of the face at each of them.
constexpr int flow_moments = 64;
constexpr int flow_samples = 256;

/// Whether a fixed wall stands before a point of the face.
bool is_walled(const Context& context, const Face& face, const std::vector<std::size_t>& columns,
               const Vector& point) {
  const Vector front = point + *context.world.spacing / 2 * face.inward() + context.world.origin;
  return std::ranges::any_of(context.groups, [&](const Group* wall) {
    if (wall->kind() != GroupKind::wall || context.solids().moves(*wall)) return false;
    const Region& region = context.region(*wall);
    if (region.contains(front)) return true;
    if (std::ranges::none_of(region.fill, &Shape::is_given)) return false;
    // A wall of given points has no inside. It is where it has closed the columns.
    const std::optional<std::size_t> column = face.column_of(face.local(point));
    return column && face.holds(*column) && !std::ranges::binary_search(columns, *column);
  });
}

}  // namespace

void review_flow(const Context& context, const Options& options, const Face& face,
                 const std::vector<std::size_t>& columns, const Condition& condition, const Group& fluid) {
  const World& world = context.world;
  std::vector<Vector> mouths(columns.size());
  std::ranges::transform(columns, mouths.begin(), [&](std::size_t column) { return face.point(column, 0); });
  // Multiples of the golden ratio cover a range evenly, and keep time with no period of a formula.
  const auto golden = [](int count) { return std::fmod(count * std::numbers::phi, 1); };
  // In m3/s, summed over the moments. A flow that swings to and fro counts in both directions.
  double ordered = 0;
  double passed = 0;
  for (int moment = 0; moment < flow_moments; ++moment) {
    const double time =
        std::lerp(world.start_time, world.end_time, (moment + golden(moment + 1)) / flow_moments);
    std::vector<Vector> points;
    for (int sample = 0; sample < flow_samples; ++sample) {
      const Vector point = face.given_point((sample + golden(moment + 1)) / flow_samples,
                                            std::fmod(golden(sample) + moment * std::numbers::sqrt2, 1));
      if (!is_walled(context, face, columns, point)) points.push_back(point);
    }
    ordered += condition.summed_flow(points, time, fluid) * face.given_area() / flow_samples;
    passed += condition.summed_flow(mouths, time, fluid) * std::pow(*world.spacing, world.dimensions - 1);
  }
  // A velocity along a slanted face leaves only rounding.
  const bool has_flow = ordered > 1e-9 * face.given_area();
  if (!has_flow || std::abs(passed - ordered) <= greatest_flow_error * ordered) return;
  const double scale = *fluid.rest_density / flow_moments;
  context.log(LogLevel::warning,
              fmt::format("{}: this opening passes {:.4g} kg/s{} on average, where its size and 'velocity' "
                          "order {:.4g} ({:+.1f} %), since "
                          "it holds whole rows of particles; narrow the spacing, or {}{}",
                          options.where().text(), scale * passed,
                          std::string(world.dimensions == 2 ? " a metre" : "") +
                              (options.has("layers") ? " of '" + fluid.name() + "'" : ""),
                          scale * ordered, 100 * (passed / ordered - 1),
                          options.has("radius") ? "make up for that with its 'velocity'"
                                                : "give it a 'from' and a 'to' that are whole spacings apart",
                          options.has("level")    ? ", and a 'level' between two rows"
                          : options.has("layers") ? ", and levels between two rows"
                                                  : ""));
}

}  // namespace sphagnum
