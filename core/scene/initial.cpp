#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <sphagnum/internal/slices.hpp>
#include <sphagnum/support/vectors.hpp>

#include "adapters/internals.hpp"
#include "config/settings.hpp"
#include "particles/field_roles.hpp"
#include "particles/initial_values.hpp"
#include "population.hpp"

namespace sphagnum {
namespace {

/// The middle of the bulk of the particles, if that is so far from zero that single precision would suffer.
/// Medians, so that a few distant points do not drag it away.
Vector choose_origin(const Context& context, const Population& population) {
  const World& world = context.world;
  std::size_t count = 0;
  for (std::size_t index = 0; index < population.size(); ++index)
    count += context.groups[index]->ranks.sum(population[index].positions.size());
  if (count == 0) return {};
  std::vector<Vector> points;
  for (std::size_t index = 0; index < population.size(); ++index) {
    const Filling& filling = population[index];
    std::vector<Vector> own;
    const std::size_t step = count / 10'007 + 1;
    // Without ids of their own, particles are numbered by their places.
    for (std::size_t k = 0; k < filling.positions.size(); k += filling.ids.empty() ? step : 1) {
      if (filling.ids.empty() || static_cast<std::size_t>(filling.ids[k]) % step == 0)
        own.push_back(filling.positions[k]);
    }
    std::ranges::copy(context.groups[index]->ranks.join(std::move(own)), std::back_inserter(points));
  }
  Vector middle{};
  double spread = world.spacing.value_or(0);
  for (std::size_t axis = 0; axis < world.axes(); ++axis) {
    std::vector<double> sample(points.size());
    std::ranges::transform(points, sample.begin(), [&](const Vector& point) { return point.at(axis); });
    std::ranges::sort(sample);
    middle.at(axis) = sample[sample.size() / 2];
    spread = std::max(spread, sample[sample.size() * 9 / 10] - sample[sample.size() / 10]);
  }
  for (double& part : middle) part = std::abs(part) > 8 * spread ? part : 0;
  return middle;
}

/// The coordinates on the world's axes, row after row.
std::vector<double> coordinates_of(const World& world, std::span<const Vector> points) {
  const std::size_t axes = world.axes();
  std::vector<double> coordinates = large_vector<double>(points.size() * axes);
  for_each_index({points.size()}, [&](std::size_t k) {
    for (std::size_t axis = 0; axis < axes; ++axis) coordinates[k * axes + axis] = points[k][axis];
  });
  return coordinates;
}

}  // namespace

std::map<const Field*, Location> declare_initial_fields(Context& context, const Scene& scene,
                                                        const Population& population) {
  std::map<const Field*, Location> declared;
  for (std::size_t index = 0; index < scene.groups.size(); ++index) {
    Group& group = *context.groups[index];
    const auto initialise = [&](const Text& name, int components) -> Field& {
      check_identifier(name, "a field");
      const bool is_vector = components == group.dimensions();
      Field* field = group.find(name.value);
      if (field == nullptr) {
        field = &group.declare({.name = name.value,
                                .type = is_vector ? FieldType::vector : FieldType::real,
                                .count = is_vector ? 1 : components,
                                .where = name.where});
      }
      if (field == &group.id() || field == &group.position()) {
        throw InputError(
            name.where,
            fmt::format("'{}' comes from the shapes in 'fill', so it is read-only and cannot be set",
                        name.value));
      }
      if (starts_afresh(*field)) {
        throw InputError(
            name.where,
            fmt::format(
                "'{}' starts each evaluation at zero, so a value here would be lost; add to it in a term",
                name.value));
      }
      context.internals().initialised.insert(field);
      return *field;
    };
    const Shape::Particles& particles = population[index];
    const Location& where = scene.groups[index].name.where;
    for (const auto& [name, values] : particles.fields) {
      const auto components =
          particles.positions.empty() ? 1 : static_cast<int>(values.size() / particles.positions.size());
      if (initialise({name, where}, components).components() == components || values.empty()) continue;
      throw InputError(where, fmt::format("a shape gives '{}' {} components, but the field has {}", name,
                                          components, group.field(name).components()));
    }
    const Setting& initial = scene.groups[index].initial;
    for (std::size_t k = 0; k < initial.keys.size(); ++k) {
      const bool is_new = group.find(initial.keys[k].value) == nullptr;
      const Setting& value = initial.items[k];
      const bool is_vector = value.form == Setting::Form::list ||
                             Formula(value.expect(Setting::Form::text, initial.keys[k].value).text,
                                     context.world.constants, initial_variables(context.world))
                                     .components() > 1;
      const Field& field = initialise(initial.keys[k], is_vector ? group.dimensions() : 1);
      initial_formulas(context.world, field, value);
      if (is_new) declared[&field] = initial.keys[k].where;
    }
  }
  return declared;
}

void populate(Context& context, const Scene& scene, Population population) {
  World& world = context.world;
  // A level has the scene's.
  if (!context.internals().level) world.origin = choose_origin(context, population);
  for (std::size_t index = 0; index < scene.groups.size(); ++index) {
    Group& group = *context.groups[index];
    Filling particles = std::move(population[index]);
    resize_keeping_fills(group, particles.positions.size());
    if (group.ranks.is_split()) {
      group.id().edit().write(particles.ids);
      group.next_id() = group.total();
    }
    for (const auto& [name, values] : particles.fields) {
      check_initial(group.field(name), values, group, scene.groups[index].name.where);
      group.field(name).write(values);
    }
    std::vector<Vector>& positions = particles.positions;
    const Setting& initial = context.internals().initial[&group] = scene.groups[index].initial;
    if (!initial.keys.empty()) set_initial_fields(world, group, initial, coordinates_of(world, positions));
    for_each_index({positions.size()}, [&](std::size_t k) { positions[k] = positions[k] - world.origin; });
    check_initial_vectors(group.position(), positions, group, scene.groups[index].name.where);
    group.position().write_vectors(positions);
  }
}

}  // namespace sphagnum
