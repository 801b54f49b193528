#include <future>
#include <nanoflann.hpp>
#include <sphagnum/brute_force.hpp>
#include <sphagnum/kd_tree.hpp>
#include <sphagnum/random.hpp>
#include <thread>

#include "timing.hpp"

using namespace sphagnum;

namespace {

/// Points and as many other queries, uniform in the unit cube and in random order.
struct Clouds {
  explicit Clouds(const benchmark::State& state)
      : points(random_uniform(device, {.seed = 1}, Scalar::float32, state.range(0), 3)),
        queries(random_uniform(device, {.seed = 2}, Scalar::float32, state.range(0), 3)) {}

  Device device = benchmark_device();
  Array points;
  Array queries;
};

void kd_tree_build(benchmark::State& state) {
  const Clouds clouds(state);
  time_on_device(state, clouds.device, [&] { const KdTree tree(clouds.points); });
}

void kd_tree_nearest(benchmark::State& state) {
  const Clouds clouds(state);
  const KdTree tree(clouds.points);
  time_on_device(state, clouds.device,
                 [&] { tree.nearest(clouds.queries, static_cast<int>(state.range(1))); });
}

/// The radius holds some 30 points.
void kd_tree_within(benchmark::State& state) {
  const Clouds clouds(state);
  const KdTree tree(clouds.points);
  const double radius = std::cbrt(7.2 / static_cast<double>(tree.size()));
  time_on_device(state, clouds.device, [&] { tree.within(clouds.queries, radius); });
}

/// The 10 nearest of 100,000 points.
void brute_force(benchmark::State& state) {
  const Device device = benchmark_device();
  const auto dimensions = static_cast<int>(state.range(1));
  const Array points = random_uniform(device, {.seed = 1}, Scalar::float32, 100'000, dimensions);
  const Array queries = random_uniform(device, {.seed = 2}, Scalar::float32, state.range(0), dimensions);
  time_on_device(state, device, [&] { brute_force_nearest(points, queries, 10); });
}

struct HostCloud {
  std::vector<float> values;

  std::size_t kdtree_get_point_count() const { return values.size() / 3; }
  float kdtree_get_pt(std::size_t point, std::size_t axis) const { return values[3 * point + axis]; }
  bool kdtree_get_bbox(auto& /*box*/) const { return false; }
};

using Nanoflann =
    nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<float, HostCloud>, HostCloud, 3>;

unsigned peer_threads(const Device& device) {
  return device.info().is_cpu ? device.info().compute_units : std::thread::hardware_concurrency();
}

/// Before version 1.5, nanoflann builds on one thread only.
void kd_tree_build_nanoflann(benchmark::State& state) {
  const Clouds clouds(state);
  const HostCloud points{clouds.points.read<float>()};
  nanoflann::KDTreeSingleIndexAdaptorParams parameters;
  unsigned threads = 1;
#if NANOFLANN_VERSION >= 0x150
  parameters.n_thread_build = threads = peer_threads(clouds.device);
#endif
  time_on_device(state, clouds.device, [&] { const Nanoflann tree(3, points, parameters); });
  state.counters = {{"threads", threads}};
}

void kd_tree_nearest_nanoflann(benchmark::State& state) {
  const Clouds clouds(state);
  const HostCloud points{clouds.points.read<float>()};
  const auto queries = clouds.queries.read<float>();
  const Nanoflann tree(3, points);
  const std::size_t count = clouds.queries.size();
  const auto k = static_cast<std::size_t>(state.range(1));
  std::vector<std::uint32_t> ids(count * k);
  std::vector<float> squares(count * k);
  const unsigned threads = peer_threads(clouds.device);
  const auto search_share = [&](std::size_t share) {
    for (std::size_t query = share * count / threads; query < (share + 1) * count / threads; ++query) {
      tree.knnSearch(&queries[3 * query], k, &ids[query * k], &squares[query * k]);
    }
  };
  time_on_device(state, clouds.device, [&] {
    std::vector<std::future<void>> shares(threads);
    for (unsigned share = 0; share < threads; ++share)
      shares[share] = std::async(std::launch::async, search_share, share);
  });
  state.counters = {{"threads", threads}};
}

}  // namespace

DEVICE_BENCHMARK(kd_tree_build)->Arg(1'000'000)->Arg(10'000'000);
DEVICE_BENCHMARK(kd_tree_build_nanoflann)->Arg(1'000'000);
DEVICE_BENCHMARK(kd_tree_nearest)->ArgsProduct({{1'000'000, 10'000'000}, {1, 8}})->Args({1'000'000, 64});
DEVICE_BENCHMARK(kd_tree_nearest_nanoflann)->ArgsProduct({{1'000'000}, {1, 8}});
DEVICE_BENCHMARK(kd_tree_within)->Arg(1'000'000);
DEVICE_BENCHMARK(brute_force)->ArgsProduct({{1, 1000}, {8, 128, 512}});
