#pragma once
// The parts of `sphagnum bench`.
#include <chrono>
#include <sphagnum/device.hpp>

#include "commands/commands.hpp"

namespace sphagnum::cli {

/// Of the wall clock, until the device has done what `work` queues.
template <class Work>
double seconds_for(const Device& device, const Work& work) {
  device.finish();
  const auto begin = std::chrono::steady_clock::now();
  work();
  device.finish();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - begin).count();
}

/// The particles a second of the plain cell walk, which is the yardstick for a CPU.
double cell_walk_rate(const Device& device);

/// Measures the launch sizes of a device, prints them, and keeps them in its cache.
void tune(const Device& device);

}  // namespace sphagnum::cli
