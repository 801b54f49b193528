#include <algorithm>
#include <future>
#include <sphagnum/algorithm.hpp>
#include <sphagnum/random.hpp>
#include <sphagnum/sparse.hpp>
#include <thread>

#include "timing.hpp"

using namespace sphagnum;

namespace {

Array random_rows(const benchmark::State& state, Scalar scalar, int components = 1) {
  return random_uniform(benchmark_device(), {}, scalar, state.range(0), components);
}

void sort_keys(benchmark::State& state) {
  const Array unsorted = random_rows(state, Scalar::uint32);
  Array keys(unsorted.device(), Scalar::uint32);
  time_on_device(state, keys.device(), [&] { keys = unsorted.copy(); }, [&] { sort_by_key(keys); });
}

/// As a solver sorts its particles again: by cell, and nearly in order.
void sort_cells(benchmark::State& state) {
  const Array noise = random_rows(state, Scalar::uint32);
  auto cells = noise.read<std::uint32_t>();
  for (std::uint32_t k = 0; k < cells.size(); ++k)
    cells[k] = k / 8 + (cells[k] % 8 == 0 ? cells[k] % 100 : 0);
  const auto bits = static_cast<int>(std::bit_width(std::ranges::max(cells)));
  const Array unsorted(noise.device(), cells);
  Array keys(noise.device(), Scalar::uint32);
  time_on_device(state, keys.device(), [&] { keys = unsorted.copy(); }, [&] { sort_by_key(keys, bits); });
}

using KeyAndIndex = std::pair<std::uint32_t, std::uint32_t>;

void stable_sort_on_threads(std::span<KeyAndIndex> pairs, unsigned threads) {
  const auto by_key = [](const KeyAndIndex& a, const KeyAndIndex& b) { return a.first < b.first; };
  if (threads < 2) return std::stable_sort(pairs.begin(), pairs.end(), by_key);
  const std::span first = pairs.first(pairs.size() / threads * (threads / 2));
  auto other = std::async(std::launch::async, stable_sort_on_threads, first, threads / 2);
  stable_sort_on_threads(pairs.subspan(first.size()), threads - threads / 2);
  other.get();
  std::inplace_merge(pairs.begin(), pairs.begin() + std::ssize(first), pairs.end(), by_key);
}

/// The peer of sort_keys: std::stable_sort on as many threads as a CPU device has, and then merges.
void sort_keys_std(benchmark::State& state) {
  const Array array = random_rows(state, Scalar::uint32);
  const DeviceInfo& info = array.device().info();
  const unsigned threads = info.is_cpu ? info.compute_units : std::thread::hardware_concurrency();
  const auto keys = array.read<std::uint32_t>();
  std::vector<KeyAndIndex> pairs(keys.size());
  const auto shuffle = [&] {
    for (std::uint32_t k = 0; k < keys.size(); ++k) pairs[k] = {keys[k], k};
  };
  time_on_device(state, array.device(), shuffle, [&] { stable_sort_on_threads(pairs, threads); });
  state.counters = {{"threads", threads}};
}

void scan_values(benchmark::State& state) {
  const Array values = random_rows(state, Scalar::uint32);
  time_on_device(state, values.device(), [&] { exclusive_scan(values); });
}

void argmin_values(benchmark::State& state) {
  const Array values = random_rows(state, Scalar::float32);
  time_on_device(state, values.device(), [&] { argmin(values); });
}

void reduce_positions(benchmark::State& state) {
  const Array positions = random_rows(state, Scalar::float32, 3);
  time_on_device(state, positions.device(), [&] { reduce(positions, Reduction::min); });
}

/// In order, which is nearly how a solver's particles move in a sort.
void gather_positions(benchmark::State& state) {
  const Array positions = random_rows(state, Scalar::float32, 3);
  const Array order = sequence(positions.device(), positions.size());
  time_on_device(state, positions.device(), [&] { gather(positions, order); });
}

void compact_flags(benchmark::State& state) {
  const Array flags = random_rows(state, Scalar::uint8);
  time_on_device(state, flags.device(), [&] { compact(flags); });
}

/// A band of 50 entries in each row.
void sparse_product(benchmark::State& state) {
  constexpr std::size_t band = 50;
  const Array vector = random_rows(state, Scalar::float32);
  const Device& device = vector.device();
  std::vector<std::uint32_t> offsets(vector.size() + 1);
  std::vector<std::uint32_t> columns(vector.size() * band);
  for (std::size_t k = 0; k < offsets.size(); ++k) offsets[k] = k * band;
  for (std::size_t k = 0; k < columns.size(); ++k) columns[k] = (k / band + k % band) % vector.size();
  const SparseMatrix matrix({device, offsets}, {device, columns},
                            random_uniform(device, {}, Scalar::float32, columns.size()), vector.size());
  time_on_device(state, device, [&] { matrix.multiply(vector); });
}

}  // namespace

DEVICE_BENCHMARK(sort_keys)->Arg(1'000'000)->Arg(10'000'000);
DEVICE_BENCHMARK(sort_keys_std)->Arg(10'000'000);
DEVICE_BENCHMARK(sort_cells)->Arg(2000)->Arg(100'000)->Arg(1'000'000)->Arg(10'000'000);
DEVICE_BENCHMARK(scan_values)->Arg(1'000'000)->Arg(10'000'000);
DEVICE_BENCHMARK(argmin_values)->Arg(1'000'000)->Arg(10'000'000);
DEVICE_BENCHMARK(reduce_positions)->Arg(10'000'000);
DEVICE_BENCHMARK(gather_positions)->Arg(10'000'000);
DEVICE_BENCHMARK(compact_flags)->Arg(10'000'000);
DEVICE_BENCHMARK(sparse_product)->Arg(1'000'000);
