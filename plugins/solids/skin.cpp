#include "skin.hpp"

#include <algorithm>
#include <cmath>

#include "body_keys.hpp"

namespace sphagnum {
namespace {

/// Of the fluid's density. A body of 300 kg/m3 is not light, in sea water either.
constexpr double light_share = 0.29;

}  // namespace

Skin skin_of(const Context& context, const Solid& body, const std::vector<Vector>& outer) {
  const World& world = context.world;
  double density = 0;
  for (const Group* fluid : context.of_kind(GroupKind::fluid))
    density = std::max(density, *fluid->rest_density);
  const double volume = static_cast<double>(body.arms.size()) * std::pow(*world.spacing, world.dimensions);
  const bool is_light = body.inertia.mass < light_share * density * volume;
  // A thin part has a skin on both sides, which only a light body cannot neglect.
  const std::vector<Vector> patches = is_light ? bare_faces(world, body) : outer;
  const double patch_mass =
      density * context.support.value_or(0) / 4 * std::pow(*world.spacing, world.dimensions - 1);
  Vector3 moments = Vector3::Zero();
  for (const Vector& arm : patches) moments += patch_mass * inertia_of(to_eigen(arm)).diagonal();
  const Vector3 ratios =
      moments.cwiseQuotient(to_eigen(body.inertia.tensor).diagonal()).cwiseProduct(freedom_of(body).turns);
  return {std::max(
              {patch_mass * static_cast<double>(patches.size()) / body.inertia.mass, ratios.maxCoeff(), 1.0}),
          is_light};
}

}  // namespace sphagnum
