#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <limits>
#include <sphagnum/algorithm.hpp>
#include <sphagnum/internal/launching.hpp>
#include <sphagnum/random.hpp>

#include "commands/console.hpp"
#include "embedded/scenes/bench_dam_break_3d.yaml.hpp"
#include "measuring.hpp"

namespace sphagnum::cli {
namespace {

/// A size stays at its default unless another takes less than this share of the time, in all rounds but one.
/// Noise seldom does that.
constexpr double worthwhile_share = 0.98;
constexpr int tuning_rounds = 7;

/// `work` returns the seconds that it took. Candidates take turns, so that a busy spell hits all alike.
void tune_size(const Device& device, const TunableSize& size, const std::function<double()>& work) {
  std::size_t& value = launch_sizes(device).*size.member;
  const std::size_t usual = value;
  // Of each candidate's time to the default's, in each round.
  std::map<std::size_t, std::vector<double>> ratios;
  for (int round = 0; round < tuning_rounds; ++round) {
    std::map<std::size_t, double> seconds;
    for (const std::size_t candidate : size.candidates) {
      value = candidate;
      seconds[candidate] = work();
    }
    for (const auto& [candidate, time] : seconds) ratios[candidate].push_back(time / seconds.at(usual));
  }
  value = usual;
  double best = 1;
  std::string times;
  for (auto& [candidate, each] : ratios) {
    std::ranges::sort(each);
    const double median = each[tuning_rounds / 2];
    times += fmt::format("{}{}: {:.2f}", times.empty() ? "" : ", ", candidate, median);
    if (each[tuning_rounds - 2] >= worthwhile_share || median >= best) continue;
    best = median;
    value = candidate;
  }
  say("  {:<13}{:>6}   time against the default of {}, at {}\n", size.name, value, usual, times);
}

}  // namespace

void tune(const Device& device) {
  // A cache that cannot be written is better found before the work.
  save_launch_sizes(device);
  launch_sizes(device) = default_launch_sizes(device);
  // A large GPU needs a million particles to be busy.
  const bool is_large = device.info().is_gpu && device.info().memory_bytes > std::size_t{6} << 30U;
  Simulation simulation(all_plugins(), embedded::bench_dam_break_3d_yaml,
                        {.parameters = {{"dp", is_large               ? "0.004"
                                               : device.info().is_gpu ? "0.01"
                                                                      : "0.02"}},
                         .device = device});
  // Until the particles have left their lattice.
  simulation.advance_to(0.1);
  const auto steps = [&] {
    // The least of single steps, since a few of them build lists.
    double least = std::numeric_limits<double>::infinity();
    for (int step = 0; step < 8; ++step)
      least = std::min(least, seconds_for(device, [&] { simulation.step(); }));
    return least;
  };
  const auto list_build = [&] {
    // Particles in a new order need new lists, so the next step builds them.
    Group& water = simulation.group("water");
    water.select(sequence(device, water.size()));
    return seconds_for(device, [&] { simulation.step(); });
  };
  const std::size_t rows = std::size_t{1} << (device.info().is_gpu ? 22U : 19U);
  const Array keys = random_uniform(device, {}, Scalar::uint32, rows);
  const Array values = random_uniform(device, {}, Scalar::float32, rows, 3);
  const Array order = sequence(device, rows);
  const auto sorting = [&] {
    Array copy = keys.copy();
    return seconds_for(device, [&] { sort_by_key(copy); });
  };
  const auto gathering = [&] {
    return seconds_for(device, [&] {
      for (int turn = 0; turn < 8; ++turn) gather(values, order);
    });
  };
  for (const TunableSize& size : tunable_sizes(device)) {
    if (size.member == &LaunchSizes::sort_groups) {
      tune_size(device, size, sorting);
    } else if (size.member == &LaunchSizes::gather_words) {
      tune_size(device, size, gathering);
    } else if (size.member == &LaunchSizes::search_group || size.member == &LaunchSizes::search_rows) {
      tune_size(device, size, list_build);
    } else {
      tune_size(device, size, steps);
    }
  }
  say("Runs on this device now take these sizes from {}\n", save_launch_sizes(device).string());
}

}  // namespace sphagnum::cli
