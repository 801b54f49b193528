#include <functional>

#include "arguments.hpp"
#include "driver_guard.hpp"
#include "programs.hpp"
#include "rejection.hpp"

namespace sphagnum {
namespace {

/// Launches on a queue that profiles, waits, and returns how long the kernel ran.
double run_timed(const Device& device, const std::function<void(cl::CommandQueue&, cl::Event*)>& enqueue) {
  device.finish();
  cl::CommandQueue& queue =
      device.state().timing_queue() != nullptr ? device.state().timing_queue : device.state().queue;
  cl::Event event;
  enqueue(queue, &event);
  check_status(queue.finish(), "running kernels");
  return seconds_of(event);
}

}  // namespace

Kernel::Kernel(Device device, const std::vector<Source>& sources, const std::string& name,
               const Defines& defines, std::string_view compiler_options)
    : device_(std::move(device)),
      compiled_(&compiled_kernel(device_.state(), sources, name, defines, compiler_options)) {}

const std::vector<Kernel::Parameter>& Kernel::parameters() const { return compiled_->parameters; }

bool Kernel::runs_in_groups_of(std::size_t group_size) const {
  return group_size <= compiled_->largest_work_group && compiled_->local_bytes <= device_.state().local_bytes;
}

std::size_t Kernel::group_size_up_to(std::size_t wanted) const {
  while (wanted > 1 && wanted > compiled_->largest_work_group) wanted /= 2;
  return wanted;
}

void Kernel::launch(std::size_t items, std::size_t group_size, std::span<const Argument> arguments) const {
  const cl::Kernel& kernel = bind_arguments(device_, *compiled_, arguments);
  if (items == 0) return;
  Device::State& device = device_.state();
  const auto enqueue = [&](cl::CommandQueue& queue, cl::Event* event) {
    const cl_int status =
        queue.enqueueNDRangeKernel(kernel, cl::NullRange, (items + group_size - 1) / group_size * group_size,
                                   group_size, nullptr, event);
    if (status != CL_SUCCESS) throw_launch_failure(device, *compiled_, group_size, status);
  };
  ++device.launches;
  double seconds = 0;
  if (compiled_->launched_group_sizes.insert({&kernel, group_size}).second) {
    // PoCL makes machine code at the first launch with each group size.
    device_.finish();
    const DriverGuard guard;
    const CompileClock clock(device);
    seconds = run_timed(device_, enqueue);
    // The kernel's own running time is no compile time.
    device.compile_seconds -= seconds;
  } else if (device.current_timing != nullptr && device.is_profiled) {
    cl::Event event;
    enqueue(device.queue, &event);
    device.timed_launches.push_back({std::move(event), device.current_timing});
  } else if (device.current_timing != nullptr && device.timing_queue() != nullptr) {
    Compiled::Sample& sample = compiled_->samples[std::bit_floor(items)];
    if (sample.is_due()) {
      sample.seconds = run_timed(device_, enqueue);
    } else {
      enqueue(device.queue, nullptr);
    }
    seconds = sample.seconds;
  } else {
    enqueue(device.queue, nullptr);
  }
  if (device.current_timing != nullptr) *device.current_timing += seconds;
}

void Kernel::launch(std::size_t items, std::initializer_list<Argument> arguments) const {
  launch(items, group_size_up_to(device_.info().is_gpu ? 128 : 256), arguments);
}

}  // namespace sphagnum
