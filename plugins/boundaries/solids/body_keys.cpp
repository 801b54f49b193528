#include "body_keys.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <sphagnum/internal/group_notes.hpp>
#include <sphagnum/stage.hpp>

namespace sphagnum {
namespace {

/// The mean of inertia_of over a body's particles, each a cube, about their middle.
Matrix3 gyration_of_particles(const Context& context, const Solid& body) {
  const World& world = context.world;
  const std::vector<double>& shares = body.shape->shares;
  Matrix3 sum = Matrix3::Zero();
  for (std::size_t k = 0; k < body.arms.size(); ++k)
    sum += (shares.empty() ? 1 : shares[k]) * inertia_of(to_eigen(body.arms[k]));
  return sum / body.cubes + *world.spacing * *world.spacing / 6 * Matrix3::Identity();
}

/// The same over its shapes, which does not depend on where the lattice falls.
Matrix3 gyration_of_shapes(const Context& context, const Solid& body) {
  const World& world = context.world;
  const Region& region = *body.region;
  Matrix3 coarse = gyration_of_particles(context, body);
  // Thousands of parts would take minutes.
  if (std::ranges::any_of(region.fill, &Shape::is_given) || is_separate(body.keys)) return coarse;
  Eigen::AlignedBox3d box;
  for (const Vector& arm : body.arms) box.extend(to_eigen(arm));
  const Vector3 margin = *world.spacing * Vector3(1, 1, world.dimensions - 2);
  // Roberts's sequence (2018) covers a box far more evenly than random points do.
  constexpr double root = 1.2207440846057596;
  const Vector3 stride(1 / root, 1 / (root * root), 1 / (root * root * root));
  double count = 0;
  Vector3 moment = Vector3::Zero();
  Matrix3 sum = Matrix3::Zero();
  for (int k = 0; k < 250'000; ++k) {
    const Vector3 fraction = k * stride - (k * stride).array().floor().matrix();
    const Vector3 arm = box.min() - margin + fraction.cwiseProduct(box.sizes() + 2 * margin);
    if (!region.contains(body.center + to_vector(arm))) continue;
    ++count;
    moment += arm;
    sum += inertia_of(arm);
  }
  const Matrix3 fine = sum / count - inertia_of(moment / count);
  // Where the two agree to within the sampling's error, as for a box, the particles are exact.
  const double error = 100 * std::pow(count, -5.0 / 6);
  return count > 0 && std::abs(world.dimensions == 2 ? fine(2, 2) - coarse(2, 2) : (fine - coarse).norm()) >
                          error * coarse.trace() / 3
             ? fine
             : coarse;
}

Matrix3 given_inertia(const Options& keys, int dimensions) {
  const std::vector<double>& numbers = keys.numbers("inertia");
  Matrix3 tensor = Matrix3::Zero();
  if (dimensions == 2 && numbers.size() == 1) {
    tensor.diagonal().setConstant(numbers[0]);
  } else if (dimensions == 3 && numbers.size() == 3) {
    tensor.diagonal() = to_eigen(keys.vector("inertia"));
  } else if (dimensions == 3 && numbers.size() == 9) {
    tensor = Matrix3(numbers.data());
  } else {
    throw InputError(keys.where("inertia"),
                     dimensions == 2
                         ? "'inertia' is one number in 2-D"
                         : "'inertia' is three moments, about x, y and z, or three rows of three");
  }
  // Sylvester's criterion.
  if (tensor != tensor.transpose() || tensor(0, 0) <= 0 || tensor.topLeftCorner<2, 2>().determinant() <= 0 ||
      tensor.determinant() <= 0)
    throw InputError(keys.where("inertia"),
                     "'inertia' must be symmetric, with all its principal moments above zero");
  return tensor;
}

Vector3 given_spin(const World& world, const Setting& given) {
  const Setting alone{.form = Setting::Form::map, .items = {given}, .keys = {{"angular_velocity"}}};
  const Options options(alone,
                        {{.name = "angular_velocity",
                          .type = world.dimensions == 2 ? ParameterType::real : ParameterType::vector}},
                        world.constants, "'initial'");
  return world.dimensions == 2 ? Vector3(0, 0, options.real("angular_velocity"))
                               : to_eigen(options.vector("angular_velocity"));
}

/// A body that is pinned at its centre of mass feels no torque from its weight.
void warn_if_meant_as_hinge(const Context& context, const Solid& body, const Vector& shift) {
  const auto [moves, turns] = freedom_of(body);
  if (length(shift) < *context.world.spacing / 2 || turns.isZero() ||
      moves.sum() > context.world.dimensions - 2 || std::abs(moves.dot(to_eigen(context.world.up()))) > 0.5)
    return;
  context.log(
      LogLevel::warning,
      fmt::format("{0}: 'center' is the centre of mass, so '{1}' will turn about it with no torque from its "
                  "weight. For a flap or a gate, leave out 'center' and 'lock', and add the stage "
                  "'hinge: {{of: {1}, at: ...}}'",
                  body.keys.where("center").text(), body.group->name()));
}

}  // namespace

void check_solid_keys(const Group& group, const Options& keys) {
  if (keys.has("places") && group.kind() != GroupKind::body && group.kind() != GroupKind::wall)
    throw InputError(keys.where("places"),
                     "only a wall or a body has 'places'; list each shape under 'fill'");
  if (keys.has("friction") && !is_solid(group.kind()))
    throw InputError(keys.where("friction"),
                     "'friction' is only for a solid; a fluid takes the stage 'viscosity'");
  if (group.kind() != GroupKind::body) {
    for (const char* key : {"mass", "center", "inertia", "lock", "separate"}) {
      if (keys.has(key))
        throw InputError(
            keys.where(key),
            fmt::format(
                "'{}' is only for a group of the kind 'body'; leave it out, or change the kind of '{}'", key,
                group.name()));
    }
    return;
  }
  if (keys.has("mass") == keys.has("density")) {
    throw InputError(keys.where("mass"), fmt::format("the body '{}' needs either a 'density' or a 'mass'{}",
                                                     group.name(), keys.has("mass") ? ", not both" : ""));
  }
  if (keys.has("inertia")) given_inertia(keys, group.dimensions());
  for (const char* key : {"mass", "center", "inertia", "places"}) {
    if (!is_separate(keys) || !keys.has(key)) continue;
    throw InputError(keys.where(key), fmt::format("bodies that are 'separate' differ from each other, so "
                                                  "they have no one '{}'; leave it out, and give a 'density'",
                                                  key));
  }
  for (const Text& way : keys.has("lock") ? keys.names("lock") : std::vector<Text>{}) {
    if (way.value == "x" || way.value == "y" || (way.value == "angle") == (group.dimensions() == 2)) continue;
    throw InputError(way.where, group.dimensions() == 2
                                    ? "in 2-D a body can lock 'x', 'y' and 'angle'"
                                    : "in 3-D a body turns by 'roll', 'pitch' and 'yaw'; name those to lock");
  }
}

void weigh_body(const Context& context, Solid& body) {
  const World& world = context.world;
  const Options& keys = body.keys;
  if (body.arms.empty())
    throw InputError(keys.where(),
                     fmt::format("the body '{}' has no particles; enlarge its shapes, or narrow the spacing",
                                 body.group->name()));
  // The particles' volume is what displaces the fluid, so with that a body floats as its density says.
  const double volume = body.cubes * std::pow(*world.spacing, world.dimensions);
  const double mass = keys.has("mass") ? keys.real("mass") : keys.real("density") * volume;
  const Matrix3 tensor =
      keys.has("inertia") ? given_inertia(keys, world.dimensions) : mass * gyration_of_shapes(context, body);
  body.inertia = {mass, to_rows(tensor)};
  if (keys.has("center")) {
    const Vector shift = keys.vector("center") - body.center;
    warn_if_meant_as_hinge(context, body, shift);
    body.center = body.center + shift;
    for (Vector& arm : body.arms) arm = arm - shift;
  }
}

void describe_body(const Context& context, const Solid& body) {
  const World& world = context.world;
  const Options& keys = body.keys;
  const double mass = body.inertia.mass;
  const double volume = body.cubes * std::pow(*world.spacing, world.dimensions);
  const Vector3 moments = to_eigen(body.inertia.tensor).diagonal();
  // Without the noise of the sum, which would show beside a zero.
  const Vector3 center = (to_eigen(body.center) * 1e9).array().round() / 1e9 + 0.0;
  context.log(LogLevel::info,
              fmt::format("{}: the body '{}' has {:.6g} kg in {:.6g} m3, its centre at ({:.9g}), and an "
                          "inertia of {:.6g} kg m2",
                          keys.where().text(), body.group->name(), mass, volume,
                          fmt::join(std::span(center.data(), world.axes()), ", "),
                          fmt::join(std::span(moments.data(), 3).last(world.dimensions == 2 ? 1 : 3), ", ")));
}

Freedom freedom_of(const Solid& body) {
  const std::vector<Text> locked = body.keys.has("lock") ? body.keys.names("lock") : std::vector<Text>{};
  const auto is_free = [&](const char* way) {
    return std::ranges::count(locked, way, &Text::value) == 0 ? 1.0 : 0.0;
  };
  if (body.group->dimensions() == 2) return {{is_free("x"), is_free("y"), 0}, {0, 0, is_free("angle")}};
  return {{is_free("x"), is_free("y"), is_free("z")}, {is_free("roll"), is_free("pitch"), is_free("yaw")}};
}

std::pair<Vector3, Vector3> initial_motion(const Context& context, const Solid& body,
                                           std::span<const Vector> arms, std::span<const Vector> velocities) {
  const Setting& initial = body.keys.setting("initial");
  // The rigid motion with the same momentum and angular momentum as the particles' velocities.
  const auto count = static_cast<double>(velocities.size());
  Vector3 middle = Vector3::Zero();
  Vector3 velocity = Vector3::Zero();
  for (std::size_t k = 0; k < velocities.size(); ++k) {
    middle += to_eigen(arms[k]);
    velocity += to_eigen(velocities[k]);
  }
  middle /= count;
  velocity /= count;
  // The first term keeps it regular for a body that is one line of particles.
  Matrix3 tensor =
      1e-12 * count * std::pow(body.longest_arm + *context.world.spacing, 2) * Matrix3::Identity();
  Vector3 momentum = Vector3::Zero();
  for (std::size_t k = 0; k < velocities.size(); ++k) {
    tensor += inertia_of(to_eigen(arms[k]) - middle);
    momentum += (to_eigen(arms[k]) - middle).cross(to_eigen(velocities[k]) - velocity);
  }
  Vector3 spin = tensor.inverse() * momentum;
  velocity -= spin.cross(middle);
  // Formulas were rounded to the scene's precision.
  const double slack = 1e-4 * (velocity.norm() + spin.norm() * body.longest_arm);
  for (std::size_t k = 0; k < velocities.size(); ++k) {
    if ((velocity + spin.cross(to_eigen(arms[k])) - to_eigen(velocities[k])).norm() <= slack) continue;
    const Setting* given = initial.find("velocity");
    throw InputError(given != nullptr ? given->where() : body.keys.where(),
                     fmt::format("this velocity would deform the body '{}'; give it one velocity, and "
                                 "perhaps an 'angular_velocity'",
                                 body.group->name()));
  }
  if (const Setting* given = initial.find("angular_velocity")) spin += given_spin(context.world, *given);
  const auto [moves, turns] = freedom_of(body);
  if ((velocity - velocity.cwiseProduct(moves)).norm() +
          (spin - spin.cwiseProduct(turns)).norm() * body.longest_arm >
      slack) {
    throw InputError(body.keys.where("lock"),
                     fmt::format("'initial' moves the body '{}' in a way that is locked here; free it, or "
                                 "start it at rest that way",
                                 body.group->name()));
  }
  return {velocity.cwiseProduct(moves), spin.cwiseProduct(turns)};
}

std::vector<Vector> bare_faces(const World& world, const Solid& body) {
  using Site = std::array<long, 3>;
  const auto site_of = [&](const Vector& arm) {
    Site site{};
    // The quarter keeps rounding from deciding for a second lattice that is half a spacing off.
    for (std::size_t axis = 0; axis < 3; ++axis)
      site.at(axis) = std::lround((arm.at(axis) - body.arms[0].at(axis)) / *world.spacing + 0.25);
    return site;
  };
  std::vector<Site> sites(body.arms.size());
  std::ranges::transform(body.arms, sites.begin(), site_of);
  std::ranges::sort(sites);
  std::vector<Vector> faces;
  for (const Vector& arm : body.arms) {
    for (std::size_t face = 0; face < 2 * world.axes(); ++face) {
      Site beside = site_of(arm);
      beside.at(face / 2) += face % 2 == 0 ? 1 : -1;
      if (!std::ranges::binary_search(sites, beside)) faces.push_back(arm);
    }
  }
  return faces;
}

std::vector<Vector> outer_arms(const World& world, const Solid& body) {
  std::vector<Vector> outer = bare_faces(world, body);
  outer.erase(std::ranges::unique(outer).begin(), outer.end());
  return outer;
}

}  // namespace sphagnum
