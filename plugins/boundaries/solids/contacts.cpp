#include "contacts.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <sphagnum/internal/launching.hpp>

namespace sphagnum {
namespace {

/// In spacings. Deeper contacts bear more than their own bodies, as under a stone on a raft aground, and
/// stiffen.
constexpr double soft_depth = 0.15;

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
  std::vector<Piece> cubes = true_shape_of(context, *solid.group).pieces;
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

Array reals(const Context& context, const std::vector<double>& values, int components) {
  Array array(context.device, context.world.real, values.size() / static_cast<std::size_t>(components),
              components);
  array.write_converted(values);
  return array;
}

double friction_of(const Solid& body) { return body.keys.has("friction") ? body.keys.real("friction") : 0.3; }

}  // namespace

Contacts::Contacts(const Context& context, std::span<const Solid* const> solids,
                   const std::vector<std::vector<Vector>>& outer)
    : pairs(context.device, Scalar::uint32, 0, 4),
      pair_values(context.device, context.world.real),
      rows(context.device, context.world.real, 0, 8),
      spacing_(*context.world.spacing),
      gravity_(length(context.world.gravity)),
      body_count_(outer.size()),
      jobs_(context.device, Scalar::uint32, 0, 4),
      balls_(context.device, context.world.real),
      tables_(context.device, Scalar::uint32, 0, 2),
      starts_(context.device, Scalar::uint32),
      cubes_(context.device, context.world.real) {
  const World& world = context.world;
  const auto append = [](std::vector<std::uint32_t>& list, std::initializer_list<std::size_t> numbers) {
    for (const std::size_t number : numbers) list.push_back(static_cast<std::uint32_t>(number));
  };
  // The balls that one work-group takes: on a GPU, one for each work-item.
  const std::size_t job_size = context.device.uses_vectors() ? 512 : 128;
  std::vector<std::uint32_t> pair_list;
  std::vector<std::uint32_t> jobs;
  std::vector<double> values;
  std::vector<double> balls;
  for (std::size_t body = 0; body < body_count_; ++body) {
    const std::size_t first = balls.size() / world.axes();
    const std::size_t end = first + outer[body].size();
    for (const Vector& arm : outer[body])
      balls.insert(balls.end(), arm.begin(), arm.begin() + world.dimensions);
    for (std::size_t other = body + 1; other < solids.size(); ++other) {
      const std::size_t first_job = jobs.size() / 4;
      for (std::size_t ball = first; ball < end; ball += job_size)
        append(jobs, {pair_list.size() / 4, ball, std::min(ball + job_size, end), 0});
      append(pair_list, {body, other, first_job, jobs.size() / 4});
      // The first search lowers the allowed depth to what it finds.
      values.insert(values.end(), {2, std::min(friction_of(*solids[body]),
                                               friction_of(*solids[other < body_count_ ? other : body]))});
    }
  }
  std::vector<std::uint32_t> tables{0, 0};
  std::vector<std::uint32_t> starts;
  std::vector<double> all_cubes;
  // The first body is never the other solid of a pair.
  for (const Solid* solid : solids.subspan(1)) {
    const std::vector<Piece> cubes = cubes_of(context, *solid);
    const auto buckets = static_cast<std::uint32_t>(std::bit_ceil(cubes.size()));
    append(tables, {starts.size(), buckets});
    std::vector<std::uint32_t> ends(buckets + 1);
    for (const Piece& cube : cubes) ++ends[bucket_of(cube.center, buckets)];
    std::inclusive_scan(ends.begin(), ends.end(), ends.begin(), std::plus(),
                        static_cast<std::uint32_t>(all_cubes.size() / cube_size));
    all_cubes.resize(all_cubes.size() + cubes.size() * cube_size);
    for (const auto& [center, half_width, normal, height] : cubes) {
      std::ranges::copy(
          std::array{center[0], center[1], center[2], half_width, normal[0], normal[1], normal[2], height},
          &all_cubes[--ends[bucket_of(center, buckets)] * cube_size]);
    }
    starts.insert(starts.end(), ends.begin(), ends.end());
  }
  pairs.write(pair_list);
  pair_values = reals(context, values, 2);
  rows.resize(jobs.size() / 4);
  jobs_.write(jobs);
  balls_ = reals(context, balls, world.dimensions);
  tables_.write(tables);
  starts_.write(starts);
  cubes_ = reals(context, all_cubes, cube_size);
}

double Contacts::limit_step(double longest, double depth) {
  // A body at rest sinks by g / frequency^2, which this keeps under a fiftieth of a spacing.
  longest = std::min(longest, std::sqrt(2e-4 * spacing_ / gravity_));
  // A tenth of a radian a step, critically damped, is stable for a body that touches four solids at once.
  frequency_ = 0.1 / longest;
  // The damping grows faster with depth than the springs' frequency, so a heavy body does not bounce off a
  // light one.
  longest /= std::pow(std::max(depth / soft_depth, 1.0), 3);
  damping_ = 0.2 / longest;
  return longest;
}

void Contacts::keep(const State& state) {
  state.keep("pairs", pair_values);
  state.keep("frequency", frequency_);
  state.keep("damping", damping_);
}

Contacts::Search Contacts::search(const Array& bodies) const {
  return {jobs_.size(),
          {{"jobs", jobs_},
           {"pairs", pairs},
           {"pair_values", pair_values},
           {"balls", balls_},
           {"tables", tables_},
           {"starts", starts_},
           {"cubes", cubes_},
           {"bodies", bodies},
           {"contact_rows", rows},
           {"body_count", body_count_},
           {"spacing", spacing_},
           {"frequency", frequency_},
           {"damping", damping_},
           {"soft_depth", soft_depth}}};
}

Contacts::Search Contacts::no_search() {
  Search search;
  for (const char* name :
       {"jobs", "pairs", "pair_values", "balls", "tables", "starts", "cubes", "bodies", "contact_rows"})
    search.arguments.push_back(optional_array(name, nullptr));
  for (const char* name : {"body_count", "spacing", "frequency", "damping", "soft_depth"})
    search.arguments.emplace_back(name, 0);
  return search;
}

}  // namespace sphagnum
