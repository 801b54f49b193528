#include "rejection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <sphagnum/error.hpp>

namespace sphagnum {
namespace {

bool mentions(std::string_view log, std::string_view words) { return log.find(words) != std::string::npos; }

/// By the words of Intel's compiler for GPUs, and of NVIDIA's two.
bool blames_arguments(std::string_view log) {
  constexpr std::array complaints{"size of kernel arguments exceeds limit", "uses too much parameter space",
                                  "parameter space overflowed"};
  return std::ranges::any_of(complaints, [&](const char* words) { return mentions(log, words); });
}

std::string too_many_arguments(const Device::State& device, const std::string& kernel) {
  return fmt::format(
      "the kernel {} has too many arguments for {}, which takes at most {} bytes of them. Each group of a "
      "scene adds some, and a body or moving wall most: use fewer, or choose another device",
      kernel, device.info.name, device.device.getInfo<CL_DEVICE_MAX_PARAMETER_SIZE>());
}

std::size_t argument_bytes(const Device::State& device, const Kernel::Compiled& kernel) {
  const std::size_t pointer_bytes = device.device.getInfo<CL_DEVICE_ADDRESS_BITS>() / 8;
  std::size_t bytes = 0;
  for (std::size_t k = 0; k < kernel.parameters.size(); ++k) {
    const Kernel::Compiled::Slot& slot = kernel.slots[k];
    const std::size_t size =
        kernel.parameters[k].is_pointer || !slot.scalar ? pointer_bytes : slot.width * bytes_of(*slot.scalar);
    // Each is aligned to its own size.
    bytes = (bytes + size - 1) / size * size + size;
  }
  return bytes;
}

}  // namespace

bool is_cache_race(std::string_view platform, cl_int status, std::string_view log) {
  // Any fault of the source is an "error" of the compiler, or among the linker's "Error(s)".
  return platform == "Portable Computing Language" && status == CL_BUILD_PROGRAM_FAILURE &&
         !mentions(log, "error") && !mentions(log, "Error");
}

void throw_build_failure(const Device::State& device, const std::string& kernel, cl_int status,
                         const std::string& log) {
  if (blames_arguments(log))
    throw Error(fmt::format("{}. The driver says:\n{}", too_many_arguments(device, kernel), log));
  if (log.empty()) throw Error(status_message(status, "compiling the kernel " + kernel));
  throw Error(fmt::format("the kernel {} does not compile:\n{}", kernel, log));
}

void throw_launch_failure(const Device::State& device, const Kernel::Compiled& kernel, std::size_t group_size,
                          cl_int status) {
  if (group_size > kernel.largest_work_group) {
    throw Error(fmt::format("the kernel {} was launched in work-groups of {}, but {} allows it at most {}",
                            kernel.name, group_size, device.info.name, kernel.largest_work_group));
  }
  if (kernel.local_bytes > device.local_bytes) {
    throw Error(fmt::format("the kernel {} needs {} bytes of local memory, but {} has {}", kernel.name,
                            kernel.local_bytes, device.info.name, device.local_bytes));
  }
  const std::size_t bytes = argument_bytes(device, kernel);
  if (!is_out_of_memory(status) && bytes > device.device.getInfo<CL_DEVICE_MAX_PARAMETER_SIZE>()) {
    throw Error(fmt::format("{} (it has {} bytes; OpenCL error {})", too_many_arguments(device, kernel.name),
                            bytes, status));
  }
  throw Error(status_message(status, "launching the kernel " + kernel.name));
}

}  // namespace sphagnum
