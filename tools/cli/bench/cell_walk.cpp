#include <algorithm>
#include <numeric>
#include <sphagnum/algorithm.hpp>
#include <sphagnum/kernel.hpp>
#include <sphagnum/random.hpp>

#include "embedded/kernels/tools/cli/cell_walk.cl.hpp"
#include "measuring.hpp"

namespace sphagnum::cli {

double cell_walk_rate(const Device& device) {
  // The water of the 3-D dam break at dp = 0.01, shaken by a quarter of a spacing, amid empty cells.
  constexpr std::array<std::size_t, 3> block{40, 67, 30};
  constexpr std::array<std::size_t, 3> cells{36, 54, 29};
  constexpr float cell_width = 1.5F;
  constexpr std::size_t count = block[0] * block[1] * block[2];
  std::vector<float> places = random_uniform(device, {1, 0}, Scalar::float32, count, 4).read<float>();
  std::vector<float> velocities = random_uniform(device, {1, 1}, Scalar::float32, count, 4).read<float>();
  std::vector<std::uint32_t> keys(count);
  std::vector<std::uint32_t> starts(cells[0] * cells[1] * cells[2] + 1);
  for (std::size_t k = 0; k < count; ++k) {
    const std::array site{k % block[0], k / block[0] % block[1], k / (block[0] * block[1])};
    std::size_t key = 0;
    for (std::size_t axis = 3; axis-- > 0;) {
      float& place = places[4 * k + axis];
      place = static_cast<float>(site.at(axis)) + 5.25F + place / 2;
      key = key * cells.at(axis) + static_cast<std::size_t>(place / cell_width);
    }
    velocities[4 * k + 3] = 1 + velocities[4 * k + 3] / 50;
    keys[k] = static_cast<std::uint32_t>(key);
    ++starts[key + 1];
  }
  std::inclusive_scan(starts.begin(), starts.end(), starts.begin());
  Array sorted_keys(device, keys);
  const Array order = sort_by_key(sorted_keys);
  const Array sorted_places = gather(Array(device, places, 4), order);
  const Array sorted_velocities = gather(Array(device, velocities, 4), order);
  const Array cell_starts(device, starts);
  const Array rates(device, Scalar::float32, count, 4);
  const Kernel kernel(device, {embedded::cell_walk_cl}, "cell_walk");
  std::array<double, 9> seconds{};
  for (double& time : seconds) {
    time = seconds_for(device, [&] {
      kernel.launch(count, {{"count", count},
                            {"cells", std::vector<double>(cells.begin(), cells.end())},
                            {"cell_starts", cell_starts},
                            {"places", sorted_places},
                            {"velocities", sorted_velocities},
                            {"rates", rates}});
    });
  }
  std::ranges::sort(seconds);
  return static_cast<double>(count) / seconds[seconds.size() / 2];
}

}  // namespace sphagnum::cli
