#include <sched.h>

#include <atomic>
#include <exception>
#include <sphagnum/internal/slices.hpp>
#include <system_error>
#include <thread>

namespace sphagnum {
namespace {

/// With more, the loops only wait for memory.
constexpr std::size_t most_threads = 16;

/// A launcher may have bound this process to a few of the machine's cores.
std::size_t usable_cores() {
#ifdef __linux__
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) == 0) return static_cast<std::size_t>(CPU_COUNT(&cores));
#endif
  return std::max(std::thread::hardware_concurrency(), 1U);
}

}  // namespace

void for_each_slice(const SlicedLoop& loop, const std::function<void(const Slice&)>& work) {
  const std::size_t slices = loop.slices();
  const auto run = [&](std::size_t number) {
    work({number, number * loop.slice_length, std::min((number + 1) * loop.slice_length, loop.count)});
  };
  if (slices < 2 || !loop.allows_threads) {
    for (std::size_t number = 0; number < slices; ++number) run(number);
    return;
  }
  // Slices are taken in order, so all those before one that fails are run.
  std::atomic<std::size_t> next = 0;
  std::vector<std::exception_ptr> errors(slices);
  const auto take_slices = [&] {
    for (std::size_t number = next++; number < slices; number = next++) {
      try {
        run(number);
      } catch (...) {
        errors[number] = std::current_exception();
        next = slices;
      }
    }
  };
  const std::size_t threads = std::min({slices, usable_cores(), most_threads});
  std::vector<std::jthread> helpers;
  helpers.reserve(threads);
  for (std::size_t k = 1; k < threads; ++k) {
    try {
      helpers.emplace_back(take_slices);
    } catch (const std::system_error&) {
      // The system has no thread to spare, so those that have started do all the work.
      break;
    }
  }
  take_slices();
  helpers.clear();
  for (const std::exception_ptr& error : errors) {
    if (error) std::rethrow_exception(error);
  }
}

}  // namespace sphagnum
