#include <cmath>
#include <numbers>
#include <sphagnum/algorithm.hpp>
#include <sphagnum/elementwise.hpp>
#include <sphagnum/neighbor_lists.hpp>
#include <sphagnum/random.hpp>
#include <sphagnum/z_index.hpp>

#include "timing.hpp"

using namespace sphagnum;

namespace {

/// Uniform points in the unit cube, in random order, and the radius that gives them 106 neighbours on
/// average.
struct ListJob {
  explicit ListJob(const benchmark::State& state)
      : points(random_uniform(device, {.seed = 1}, Scalar::float32, state.range(0), 3)) {
    const double ball = std::cbrt(106 / (4 * std::numbers::pi / 3 * static_cast<double>(points.size())));
    // The faces cut 9 / 8 of the radius off the mean ball's volume.
    radius = ball / std::cbrt(1 - 9 * ball / 8);
  }

  Device device = benchmark_device();
  Array points;
  double radius;
};

/// With a second argument of 1, the points are in Z-order beforehand, as the peer's are in the order of
/// cells.
void csr_lists(benchmark::State& state) {
  ListJob job(state);
  if (state.range(1) == 1) {
    Array codes = z_index(job.points, job.radius);
    job.points = gather(job.points, sort_by_key(codes));
  }
  std::size_t entries = 0;
  time_on_device(state, job.device, [&] { entries = neighbor_lists(job.points, job.radius).indices.size(); });
  state.counters["each"] = static_cast<double>(entries) / static_cast<double>(job.points.size());
}

constexpr Source plain_lists_cl{"plain_lists.cl", R"(
kernel void plain_lists(uint count, global const float* points, global const uint* starts, int side, float radius,
                        uint capacity, global uint* lists, global uint* counts) {
  const uint i = get_global_id(0);
  if (i >= count) return;
  const float x = points[3 * i], y = points[3 * i + 1], z = points[3 * i + 2];
  const int cell_x = x * side, cell_y = y * side, cell_z = z * side;
  global uint* list = lists + (size_t)(i / 32) * 32 * capacity + i % 32 * 4;
  uint size = 0;
  for (int layer = max(cell_z - 2, 0); layer <= min(cell_z + 2, side - 1); ++layer) {
    for (int row = max(cell_y - 2, 0); row <= min(cell_y + 2, side - 1); ++row) {
      global const uint* line = starts + (layer * side + row) * side;
      for (uint j = line[max(cell_x - 2, 0)], end = line[min(cell_x + 3, side)]; j < end; ++j) {
        const float dx = x - points[3 * j], dy = y - points[3 * j + 1], dz = z - points[3 * j + 2];
        if (dx * dx + dy * dy + dz * dz < radius * radius && j != i && size < capacity) {
          list[size / 4 * 128 + size % 4] = j;
          ++size;
        }
      }
    }
  }
  counts[i] = size;
})"};

/// The usual scalar build, with a work-item for each point, over cells of half the radius. It has the easier
/// job: its points are sorted beforehand, and it writes sorted indices into lists of a fixed capacity.
void csr_lists_plain(benchmark::State& state) {
  const ListJob job(state);
  const int side = static_cast<int>(2 / job.radius);
  Array cells = elementwise("dot(floor(p * side), vector(1, side, side^2))",
                            {{"p", job.points}, {"side", side}}, {Scalar::uint32});
  const Array sorted = gather(job.points, sort_by_key(cells));
  const Array starts =
      exclusive_scan(sum_by_cell(cells, side * side * side + 1, elementwise("1", {{"cells", cells}})));
  constexpr std::size_t capacity = 192;
  const Array lists(job.device, Scalar::uint32, (sorted.size() + 32) * capacity);
  const Array counts(job.device, Scalar::uint32, sorted.size());
  const Kernel kernel(job.device, {plain_lists_cl}, "plain_lists");
  time_on_device(state, job.device, [&] {
    kernel.launch(sorted.size(), {{"count", sorted.size()},
                                  {"points", sorted},
                                  {"starts", starts},
                                  {"side", side},
                                  {"radius", job.radius},
                                  {"capacity", capacity},
                                  {"lists", lists},
                                  {"counts", counts}});
  });
  state.counters["each"] =
      reduce(counts, Reduction::sum).read_converted()[0] / static_cast<double>(sorted.size());
}

}  // namespace

DEVICE_BENCHMARK(csr_lists)->ArgsProduct({{100'000, 1'000'000}, {0, 1}});
DEVICE_BENCHMARK(csr_lists_plain)->Arg(1'000'000);
