#include "skin.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "body_keys.hpp"

namespace sphagnum {
namespace {

/// Of the fluid's density. A body of 300 kg/m3 is not light, in sea water either.
constexpr double light_share = 0.29;

/// Such a body keeps the scheme's step, like all that are not light. `ratios` are those of the skin's inertia
/// to its own, about each axis.
void warn_of_light_turns(const Context& context, const Solid& body, double fluid_density,
                         const Vector3& ratios) {
  // Up to this ratio, as for a thin slab, the running mean of the loads keeps a turn stable.
  constexpr double stable_ratio = 4;
  const double particle_mass = fluid_density * std::pow(*context.world.spacing, context.world.dimensions);
  Vector3 displaced = Vector3::Zero();
  for (const Vector& arm : body.arms) displaced += particle_mass * inertia_of(to_eigen(arm)).diagonal();
  Eigen::Index axis = 0;
  const double ratio = ratios.maxCoeff(&axis);
  const double share = to_eigen(body.inertia.tensor)(axis, axis) / displaced[axis];
  if (ratio <= stable_ratio || share >= light_share) return;
  context.log(
      LogLevel::warning,
      fmt::format("{}: the body '{}' has only {:.2g} % of the inertia of the fluid that it displaces, so "
                  "it will rock by itself unless 'cfl' is {:.2g} or less; check its 'inertia'",
                  body.group->where.text(), body.group->name(), 100 * share, 0.15 / std::sqrt(ratio)));
}

}  // namespace

Skin skin_of(const Context& context, const Solid& body, const std::vector<Vector>& outer) {
  const World& world = context.world;
  double density = 0;
  for (const Group* fluid : context.of_kind(GroupKind::fluid))
    density = std::max(density, *fluid->rest_density);
  const double volume = body.cubes * std::pow(*world.spacing, world.dimensions);
  const bool is_light = body.inertia.mass < light_share * density * volume;
  // A thin part has a skin on both sides, which only a light body cannot neglect.
  const std::vector<Vector> patches = is_light ? bare_faces(world, body) : outer;
  const double patch_mass =
      density * context.support.value_or(0) / 4 * std::pow(*world.spacing, world.dimensions - 1);
  Vector3 moments = Vector3::Zero();
  for (const Vector& arm : patches) moments += patch_mass * inertia_of(to_eigen(arm)).diagonal();
  const Vector3 ratios =
      moments.cwiseQuotient(to_eigen(body.inertia.tensor).diagonal()).cwiseProduct(freedom_of(body).turns);
  if (!is_light) warn_of_light_turns(context, body, density, ratios);
  return {std::max(
              {patch_mass * static_cast<double>(patches.size()) / body.inertia.mass, ratios.maxCoeff(), 1.0}),
          is_light};
}

}  // namespace sphagnum
