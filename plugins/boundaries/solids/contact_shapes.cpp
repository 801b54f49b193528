#include "contact_shapes.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "body_keys.hpp"

namespace sphagnum {
namespace {

/// As in contacts.cl, for a cube's centre in spacings.
std::uint32_t bucket_of(const Vector& cube, std::uint32_t buckets) {
  const auto cell = [&](std::size_t axis) {
    return static_cast<std::uint32_t>(static_cast<std::int64_t>(std::floor(cube.at(axis) / 2)));
  };
  return (cell(0) * 73856093U + cell(1) * 19349663U + cell(2) * 83492791U) & (buckets - 1);
}

/// A solid's pieces about its centre and in spacings, with the images that a ball within half a period of
/// that centre can touch.
std::vector<Piece> cubes_of(const Context& context, const Solid& solid) {
  const World& world = context.world;
  const double spacing = *world.spacing;
  std::vector<Piece> cubes = solid.shape->pieces;
  for (Piece& cube : cubes) cube.center = cube.center - solid.center;
  if (cubes.empty())
    std::ranges::transform(solid.arms, std::back_inserter(cubes),
                           [&](const Vector& arm) { return Piece{arm, spacing / 2}; });
  for (std::size_t axis = 0; axis < world.axes(); ++axis) {
    const double period = world.period(axis);
    for (std::size_t k = 0, count = cubes.size(); period > 0 && k < count; ++k) {
      Piece image = cubes[k];
      image.center.at(axis) -= std::copysign(period, image.center.at(axis));
      if (std::abs(image.center.at(axis)) < period / 2 + 2 * spacing) cubes.push_back(image);
    }
  }
  for (Piece& cube : cubes)
    cube = {cube.center / spacing, cube.half_width / spacing, cube.normal, cube.height / spacing};
  return cubes;
}

/// The reals of a `Cube` of contacts.cl.
constexpr std::size_t cube_size = 8;

/// The arms to the centres of a body's balls.
std::vector<Vector> balls_of(const World& world, const Solid& form) {
  if (form.shape->balls.empty()) return outer_arms(world, form);
  std::vector<Vector> balls = form.shape->balls;
  for (Vector& ball : balls) ball = ball - form.center;
  return balls;
}

/// A flap's foot sweeps through the floor that it is hinged to. So this puts those balls last that are within
/// a third of the body's reach from such a hinge, and returns the number of the others.
std::size_t set_aside_near_hinges(std::vector<Vector>& balls, const Solid& body, const Joints& joints) {
  std::span<Vector> kept = balls;
  for (const Joint& joint : joints.all()) {
    if (joint.type != Joint::Type::hinge || joint.body != body.group || joint.joins_bodies()) continue;
    const auto distance = [&](const Vector& ball) {
      return length(cross(body.center + ball - *joint.at, joint.axis));
    };
    const double reach = distance(std::ranges::max(balls, {}, distance));
    const auto near =
        std::ranges::stable_partition(kept, [&](const Vector& ball) { return distance(ball) > reach / 3; });
    kept = kept.first(kept.size() - near.size());
  }
  return kept.size();
}

/// The hash tables of several solids, one after another.
struct HashedCubes {
  /// Returns its row of `tables`.
  std::array<std::uint32_t, 4> add(const std::vector<Piece>& pieces) {
    const auto buckets = static_cast<std::uint32_t>(std::bit_ceil(pieces.size()));
    const auto first_start = static_cast<std::uint32_t>(starts.size());
    std::vector<std::uint32_t> ends(buckets + 1);
    Box box{};
    for (const Piece& cube : pieces) ++ends[bucket_of(cube.center, buckets)];
    std::inclusive_scan(ends.begin(), ends.end(), ends.begin(), std::plus(), rows());
    cubes.resize(cubes.size() + pieces.size() * cube_size);
    for (const auto& [center, half_width, normal, height] : pieces) {
      std::ranges::copy(
          std::array{center[0], center[1], center[2], half_width, normal[0], normal[1], normal[2], height},
          &cubes[--ends[bucket_of(center, buckets)] * cube_size]);
      // A ball is pushed by cubes within 0.6 spacings.
      const Vector reach = (half_width + 0.61) * Vector{1, 1, 1};
      box.take_in({center - reach, center + reach});
    }
    starts.insert(starts.end(), ends.begin(), ends.end());
    cubes.insert(cubes.end(), {box.min[0], box.min[1], box.min[2], 0, box.max[0], box.max[1], box.max[2], 0});
    return {first_start, buckets, rows() - 1, 0};
  }
  std::uint32_t rows() const { return static_cast<std::uint32_t>(cubes.size() / cube_size); }

  std::vector<std::uint32_t> starts;
  std::vector<double> cubes;
};

}  // namespace

ContactShapes::ContactShapes(const Context& context, std::span<const Member> bodies,
                             std::span<const Solid* const> walls, const Joints& joints)
    : balls(context.device, context.world.real, 0, context.world.dimensions),
      tables(context.device, Scalar::uint32, 0, 4),
      starts(context.device, Scalar::uint32),
      cubes(context.device, context.world.real, 0, cube_size) {
  const World& world = context.world;
  std::vector<double> coordinates;
  std::vector<const Solid*> forms;
  for (const Member& body : bodies) {
    // Copies of a form follow each other.
    const bool is_copy = !forms.empty() && forms.back() == body.form;
    forms.push_back(body.form);
    if (is_copy) {
      ranges.push_back(ranges.back());
      continue;
    }
    std::vector<Vector> own = balls_of(world, *body.form);
    const std::size_t first = coordinates.size() / world.axes();
    ranges.push_back({first, first + set_aside_near_hinges(own, *body.form, joints), first + own.size()});
    for (const Vector& arm : own)
      coordinates.insert(coordinates.end(), arm.begin(), arm.begin() + world.dimensions);
  }
  forms.insert(forms.end(), walls.begin(), walls.end());
  HashedCubes hashed;
  // The first body is never the other solid of a pair.
  std::array<std::uint32_t, 4> table{};
  std::vector<std::uint32_t> rows(table.begin(), table.end());
  for (std::size_t k = 1; k < forms.size(); ++k) {
    if (k == 1 || forms[k] != forms[k - 1]) table = hashed.add(cubes_of(context, *forms[k]));
    rows.insert(rows.end(), table.begin(), table.end());
  }
  write_reals(balls, coordinates);
  tables.write(rows);
  starts.write(hashed.starts);
  write_reals(cubes, hashed.cubes);
}

}  // namespace sphagnum
