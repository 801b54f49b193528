#include "initial_values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <sphagnum/internal/slices.hpp>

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
  const std::size_t rows = positions.size() / world.axes();
  std::vector<double> values = large_vector<double>(rows * width);
  std::size_t first = 0;
  for (const Formula& formula : formulas) {
    const std::vector<double> part = formula.evaluate(positions);
    const std::size_t components = formula.components();
    for_each_index({rows}, [&](std::size_t row) {
      for (std::size_t k = 0; k < components; ++k)
        values[row * width + first + k] = part[row * components + k];
    });
    first += components;
  }
  check_initial(field, values, group, setting.where());
  is_uniform ? field.fill(values) : field.write(values);
}

bool fits_scalar(Scalar scalar, double value) {
  if (scalar == Scalar::float32) return std::isfinite(static_cast<float>(value));
  return std::isfinite(value) &&
         (is_real(scalar) || (value == std::floor(value) && std::abs(value) < 0x1p31));
}

[[noreturn]] void refuse_initial(const Field& field, double value, std::size_t row, const Group& group,
                                 const Location& where) {
  throw InputError(
      where, fmt::format("'{}' must be {}, but for particle {} it is {}", field.name(),
                         is_real(field.scalar()) ? "finite" : "a whole number below 2^31",
                         row < group.size() ? group.id().values().read<std::int32_t>(row, 1)[0] : 0, value));
}

}  // namespace

void check_initial(const Field& field, const std::vector<double>& values, const Group& group,
                   const Location& where) {
  const std::size_t bad =
      find_index({values.size()}, [&](std::size_t k) { return !fits_scalar(field.scalar(), values[k]); });
  if (bad < values.size())
    refuse_initial(field, values[bad], bad / static_cast<std::size_t>(field.components()), group, where);
}

void check_initial_vectors(const Field& field, std::span<const Vector> vectors, const Group& group,
                           const Location& where) {
  const auto first_misfit = [&](std::size_t row) -> std::optional<double> {
    for (const double value : std::span(vectors[row]).first(static_cast<std::size_t>(field.components()))) {
      if (!fits_scalar(field.scalar(), value)) return value;
    }
    return {};
  };
  const std::size_t bad =
      find_index({vectors.size()}, [&](std::size_t row) { return first_misfit(row).has_value(); });
  if (bad < vectors.size()) refuse_initial(field, *first_misfit(bad), bad, group, where);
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
