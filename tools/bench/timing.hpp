#pragma once
// What the benchmarks share.
#include <benchmark/benchmark.h>

#include <chrono>
#include <cstdlib>
#include <sphagnum/device.hpp>

/// The device named by SPHAGNUM_TEST_DEVICE, or else the default one. It is new each time, so that its peak
/// memory is one benchmark's.
inline sphagnum::Device benchmark_device() {
  const char* choice = std::getenv("SPHAGNUM_TEST_DEVICE");
  return sphagnum::Device(choice != nullptr ? choice : "");
}

/// Times `work` from an idle device to an idle device, after a first run that compiles it. `prepare` comes
/// before each run and is not timed.
template <class Prepare, class Work>
void time_on_device(benchmark::State& state, const sphagnum::Device& device, const Prepare& prepare,
                    const Work& work) {
  const auto seconds = [&] {
    prepare();
    device.finish();
    const auto start = std::chrono::steady_clock::now();
    work();
    device.finish();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  };
  seconds();
  while (state.KeepRunning()) state.SetIterationTime(seconds());
  state.counters["peak_MB"] = 1e-6 * static_cast<double>(device.peak_bytes());
}

template <class Work>
void time_on_device(benchmark::State& state, const sphagnum::Device& device, const Work& work) {
  time_on_device(state, device, [] {}, work);
}

/// Registers a benchmark that uses time_on_device.
#define DEVICE_BENCHMARK(function) BENCHMARK(function)->UseManualTime()->Unit(benchmark::kMillisecond)
