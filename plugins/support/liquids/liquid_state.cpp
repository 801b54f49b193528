#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ranges>
#include <sphagnum/internal/group_notes.hpp>
#include <sphagnum/internal/large_vector.hpp>
#include <sphagnum/internal/levels.hpp>
#include <sphagnum/registry.hpp>
#include <sphagnum/support/hydrostatic.hpp>
#include <sphagnum/support/liquid_state.hpp>

#include "level_pressures.hpp"

namespace sphagnum {
namespace {

/// `pressures` are used unless `initial` sets the density or the pressure.
void start_state(const Context& context, Group& group, std::vector<double> pressures, double background,
                 const Location& where) {
  Field& density = group.field("density");
  Field& pressure = group.field("pressure");
  const double least_pressure =
      background + apply_material_function(context, group, "pressure_of", std::array{0.0})[0];
  std::vector<double> densities;
  bool is_sound = true;
  if (context.is_initialised(density)) {
    if (context.is_initialised(pressure))
      context.log(
          LogLevel::warning,
          fmt::format("'{}' has both an initial density and pressure; the density decides", group.name()));
    densities = density.read();
    pressures = apply_material_function(context, group, "pressure_of", densities);
    for (double& value : pressures) value += background;
  } else {
    if (context.is_initialised(pressure)) pressures = pressure.read();
    is_sound = std::ranges::none_of(pressures, [&](double value) { return value <= least_pressure; });
    std::vector<double> excesses = vector_with_room<double>(pressures.size());
    for (const double value : pressures) excesses.push_back(value - background);
    densities = apply_material_function(context, group, "density_of", excesses);
  }
  if (!is_sound || !std::ranges::all_of(densities, [](double value) { return value > 0; })) {
    throw InputError(
        where, fmt::format("'{}' would start with a density of zero or less; keep its initial density above "
                           "zero and its pressure above {:g} Pa",
                           group.name(), least_pressure));
  }
  density.write(densities);
  pressure.write(pressures);
}

/// The liquids, and then the gases of each density, from the greatest down.
std::vector<Groups> phases_of(const Context& context, const Groups& fluids) {
  std::map<double, Groups, std::greater<>> gases;
  for (Group* fluid : fluids) {
    if (notes_on(context, *fluid).is_gas) gases[*fluid->rest_density].push_back(fluid);
  }
  std::vector<Groups> phases{without_gases(context, fluids)};
  std::ranges::copy(gases | std::views::values, std::back_inserter(phases));
  return phases;
}

/// A gas that starts compressed needs more mass to fill its shapes. A file of points brings its own.
void fill_cells(Group& gas) {
  std::vector<double> masses = gas.field("mass").read();
  const std::vector<double> densities = gas.field("density").read();
  for (std::size_t k = 0; k < masses.size(); ++k) masses[k] *= densities[k] / *gas.rest_density;
  gas.field("mass").write(masses);
}

}  // namespace

void start_liquids(const Context& context, const Groups& fluids, double background_pressure,
                   const Location& where) {
  const Context* coarser = coarser_level(context);
  auto pressures = coarser != nullptr ? pressures_from(*coarser, context, background_pressure)
                                      : hydrostatic_pressures(context.world, phases_of(context, fluids));
  for (Group* fluid : fluids) {
    for (double& pressure : pressures.at(fluid)) pressure += background_pressure;
    start_state(context, *fluid, std::move(pressures.at(fluid)), background_pressure, where);
    if (notes_on(context, *fluid).is_gas &&
        std::ranges::none_of(context.region(*fluid).fill, &Shape::is_given))
      fill_cells(*fluid);
  }
  for (Group* solid : context.select({{"wall"}, {"body"}})) {
    const Field* density = solid->find("density");
    if (density == nullptr || density->declaration().rate.empty() ||
        !context.is_initialised(solid->field("pressure")))
      continue;
    start_state(context, *solid, solid->field("pressure").read(), background_pressure, where);
  }
}

void review_equation_of_state(const Context& context, const Groups& fluids, const Location& where) {
  constexpr double compression = 0.02;
  for (Group* fluid : fluids) {
    const double density = *fluid->rest_density * (1 + compression);
    const std::vector<double> pressure =
        apply_material_function(context, *fluid, "pressure_of", std::array{density});
    const double inverse = apply_material_function(context, *fluid, "density_of", pressure)[0];
    if (std::abs(inverse - density) <= 1e-3 * compression * density) continue;
    context.log(LogLevel::warning,
                fmt::format("{}: for '{}', density_of(pressure_of({:g})) is {:g}, so walls, openings and the "
                            "start will disagree with "
                            "the fluid; give the two functions together, each the inverse of the other",
                            where.text(), fluid->name(), density, inverse));
  }
}

}  // namespace sphagnum
