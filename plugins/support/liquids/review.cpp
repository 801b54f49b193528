#include <sphagnum/support/review.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include <sphagnum/internal/group_notes.hpp>
#include <sphagnum/internal/levels.hpp>
#include <sphagnum/support/basins.hpp>
#include <sphagnum/support/vectors.hpp>
#include <sphagnum/surroundings.hpp>
#include "relative_speed.hpp"
#include "thin_walls.hpp"

namespace sphagnum {
namespace {

/// The density varies by the square of the Mach number. The usual aim is 0.1; this leaves room for rounding.
constexpr double greatest_mach = 0.125;

std::string place_text(const World& world, const Vector& position) {
  Vector place = position + world.origin;
  // To a hundredth of a spacing, whatever the size of the coordinates.
  const double digit = std::pow(10, std::floor(std::log10(*world.spacing)) - 1);
  for (double& part : place) part = std::round(part / digit) * digit + 0.0;
  return fmt::format("({:.12g})", fmt::join(std::span(place).first(world.axes()), ", "));
}

void review_sound_speed(const Context& context, const Speed& fastest, double height, double sound_speed,
                        const Location& where) {
  const double fall = std::sqrt(length(context.world.gravity) * height);
  const double speed = std::max(fall, fastest.value);
  const std::string cause =
      fastest.value > fall ? fastest.cause : fmt::format("a height of fluid of {:.3g} m", height);
  if (speed <= greatest_mach * sound_speed) return;
  context.log(
      LogLevel::warning,
      fmt::format("{}: a sound speed of {:.3g} m/s is too low for {}: the fluid would be compressed by "
                  "about {:.3g} %; raise 'sound_speed' to {:.3g} or more",
                  where.text(), sound_speed, cause, 100 * std::min(1.0, std::pow(speed / sound_speed, 2)),
                  10 * speed));
}

/// Whether a fluid's free surface holds it together against its weight, as a drop's does.
bool is_drop(const Context& context, const Group& fluid) {
  const std::map<const Group*, double>& tensions = notes_on(context, fluid).surface_tensions;
  if (!tensions.contains(nullptr)) return false;
  const Box box = box_around(fluid.position().values()).merged(fluid.ranks);
  const double height = std::abs(dot(box.max - box.min, context.world.up()));
  // Three capillary lengths.
  return *fluid.rest_density * length(context.world.gravity) * height * height < 9 * tensions.at(nullptr);
}

/// `solids` holds the positions of each of the `groups`.
void warn_of_thin_walls(const Context& context, const Groups& groups,
                        std::span<const std::vector<Vector>> solids, double least_thickness) {
  const World& world = context.world;
  const ThinWallSearch thin_walls(world, least_thickness, solids);
  for (std::size_t k = 0; k < groups.size(); ++k) {
    if (groups[k]->kind() != GroupKind::wall) continue;
    const std::optional<ThinPart> part = thin_walls.find_in(solids[k]);
    const auto is_fine_enough = [&](const Context* level) {
      return owns_place(*level, part->place + world.origin) &&
             part->thickness >= least_thickness * *level->world.spacing / *world.spacing;
    };
    if (!part || std::ranges::any_of(levels_of(context), is_fine_enough)) continue;
    context.log(
        LogLevel::warning,
        fmt::format("{}: the wall '{}' is about {:.2g} m thick at {}, thinner than the kernel's {} of "
                    "{:.3g} m, so fluid may press into it or feel what is behind it; make it {:.0f} layers "
                    "thick, narrow the spacing, or give a mesh a 'shell'",
                    groups[k]->where.text(), groups[k]->name(), part->thickness,
                    place_text(world, part->place), least_thickness < *context.support ? "reach" : "support",
                    least_thickness, std::ceil(least_thickness / *world.spacing - 1e-6)));
  }
}

}  // namespace

std::optional<std::string> density_contrast(const Groups& fluids, double greatest_density_ratio) {
  const auto [light, heavy] =
      std::ranges::minmax(fluids, {}, [](const Group* fluid) { return *fluid->rest_density; });
  const double ratio = *heavy->rest_density / *light->rest_density;
  if (ratio <= greatest_density_ratio) return {};
  return fmt::format(
      "The density ratio of '{}' to '{}' is {:.4g}, and this scheme holds only up to about {:g}. Leave the "
      "lighter "
      "fluid out, so that the other has a free surface, or make it denser",
      heavy->name(), light->name(), ratio, greatest_density_ratio);
}

bool review_liquid(Context& context, const Groups& fluids, double sound_speed, double least_thickness,
                   double greatest_density_ratio, const Location& where) {
  const World& world = context.world;
  const Groups groups = context.select({{"wall"}, {"body"}});
  std::vector<std::vector<Vector>> solids;
  for (const Group* group : groups) solids.push_back(group->position().read_vectors());

  warn_of_thin_walls(context, groups, solids, least_thickness);

  const Survey survey = survey_basins(context, fluids, solids);
  if (const std::optional<Leak>& leak = survey.leak; leak && !is_drop(context, *leak->fluid)) {
    context.log(
        LogLevel::warning,
        fmt::format("{}: '{}' can leave through a gap in the walls near {}; close it with a wall, or put "
                    "an 'outlet' there. If it lies outside the walls, 'cut' it away",
                    leak->fluid->where.text(), leak->fluid->name(), place_text(world, leak->place)));
  }

  const Speed fastest = greatest_relative_speed(context, fluids, groups, solids);
  const Groups liquids = without_gases(context, fluids);
  const double height = liquids == fluids ? survey.height : survey_basins(context, liquids, solids).height;
  review_sound_speed(context, fastest, height, sound_speed, where);
  if (const std::optional<std::string> contrast = density_contrast(fluids, greatest_density_ratio))
    context.log(LogLevel::warning,
                fmt::format("{}: the fluids will part, or blow up. {}", where.text(), *contrast));
  // Fluid that falls with nothing to land on is not stirred.
  return fastest.value > 0 || (survey.height > 0 && !groups.empty());
}

}  // namespace sphagnum
