#include "initial_values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace sphagnum {
namespace {

void set_initial(const World& world, const Group& group, Field& field, const Setting& setting,
                 std::span<const double> positions) {
  std::vector<Formula> formulas;
  for (const Text& text : initial_formulas(world, field, setting))
    formulas.emplace_back(text, world.constants, axis_names(world.dimensions));
  const bool is_uniform = std::ranges::all_of(formulas, &Formula::is_constant);
  const Vector anywhere{};
  if (is_uniform) positions = std::span(anywhere).first(world.axes());
  const auto width = static_cast<std::size_t>(field.components());
  std::vector<double> values(positions.size() / world.axes() * width);
  std::size_t first = 0;
  for (const Formula& formula : formulas) {
    const std::vector<double> part = formula.evaluate(positions);
    for (std::size_t k = 0; k < part.size(); ++k)
      values[k / formula.components() * width + first + k % formula.components()] = part[k];
    first += formula.components();
  }
  check_initial(field, values, group, setting.where());
  is_uniform ? field.fill(values) : field.write(values);
}

}  // namespace

void check_initial(const Field& field, const std::vector<double>& values, const Group& group,
                   const Location& where) {
  const auto is_valid = [&](double value) {
    if (field.scalar() == Scalar::float32) return std::isfinite(static_cast<float>(value));
    return std::isfinite(value) &&
           (is_real(field.scalar()) || (value == std::floor(value) && std::abs(value) < 0x1p31));
  };
  const auto bad = std::ranges::find_if_not(values, is_valid);
  if (bad == values.end()) return;
  const auto row = static_cast<std::size_t>((bad - values.begin()) / field.components());
  throw InputError(
      where, fmt::format("'{}' must be {}, but for particle {} it is {}", field.name(),
                         is_real(field.scalar()) ? "finite" : "a whole number below 2^31",
                         row < group.size() ? group.id().values().read<std::int32_t>(row, 1)[0] : 0, *bad));
}

std::vector<Text> initial_formulas(const World& world, const Field& field, const Setting& setting) {
  return component_formulas(setting, static_cast<std::size_t>(field.components()), world.constants,
                            axis_names(world.dimensions), field.name());
}

void set_initial_fields(const World& world, Group& group, const Setting& initial,
                        std::span<const double> positions) {
  for (std::size_t k = 0; k < initial.keys.size(); ++k)
    set_initial(world, group, group.field(initial.keys[k].value), initial.items[k], positions);
}

}  // namespace sphagnum
