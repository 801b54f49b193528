#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <chrono>
#include <functional>
#include <sphagnum/error.hpp>
#include <sstream>

#include "arguments.hpp"
#include "driver_guard.hpp"
#include "rejection.hpp"
#include "state.hpp"

namespace sphagnum {
namespace {

// Not -cl-fast-relaxed-math: it erases compensated sums and tests for NaN.
constexpr const char* build_options = "-cl-std=CL1.2 -cl-mad-enable -cl-kernel-arg-info -w";

/// Adds its lifetime to the device's compile time.
class CompileClock {
 public:
  explicit CompileClock(Device::State& device) : device_(device) {}
  ~CompileClock() {
    device_.compile_seconds +=
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  Device::State& device_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

std::string whole_text(const std::vector<Source>& sources, const Defines& defines) {
  std::string text = "#ifdef cl_khr_fp64\n#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n#endif\n";
  for (const auto& [name, value] : defines) text += fmt::format("#define {} {}\n", name, value);
  for (const Source& source : sources) {
    std::string name(source.name);
    std::ranges::replace_if(
        name, [](char letter) { return letter == '"' || letter == '\\' || letter == '\n'; }, '_');
    text += fmt::format("#line 1 \"{}\"\n{}\n", name, source.text);
  }
  return text;
}

/// NVIDIA's compiler and Oclgrind's ignore #line in their messages, and count the lines of the whole text.
std::string with_source_lines(std::string log, std::string_view text) {
  const std::string_view marker = log.find("input.cl:") == std::string::npos ? "<kernel>:" : "input.cl:";
  for (std::size_t at = 0; (at = log.find(marker, at)) != std::string::npos; ++at) {
    int wanted = 0;
    const char* end = std::from_chars(&log[at + marker.size()], log.data() + log.size(), wanted).ptr;
    Location place{"<kernel>", 1};
    std::istringstream lines{std::string(text)};
    for (std::string line; --wanted > 0 && std::getline(lines, line); ++place.line) {
      if (!line.starts_with("#line ")) continue;
      std::from_chars(&line[6], line.data() + line.size(), place.line);
      --place.line;
      const std::size_t quote = line.find('"');
      if (quote != std::string::npos) place.file = line.substr(quote + 1, line.rfind('"') - quote - 1);
    }
    log.replace(at, static_cast<std::size_t>(end - &log[at]), fmt::format("{}:{}", place.file, place.line));
  }
  return log;
}

cl::Program build_program(Device::State& device, const std::string& text, const std::string& options,
                          const std::string& name) {
  device.queue.finish();
  const DriverGuard guard;
  const CompileClock clock(device);
  constexpr int most_tries = 8;
  for (int tries = 1;; ++tries) {
    cl_int status = CL_SUCCESS;
    cl::Program program(device.context, text, false, &status);
    check_status(status, "loading the kernel " + name);
    status = program.build({device.device}, options.c_str());
    if (status == CL_SUCCESS) return program;
    const std::string log = program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device.device);
    if (tries < most_tries && is_cache_race(device.info.platform, status, log)) continue;
    throw_build_failure(device, name, status, with_source_lines(log, text));
  }
}

/// Texts are compared and not hashed, since that is several times faster.
Device::State::Program& cached_program(Device::State& device, const std::vector<Source>& sources,
                                       const Defines& defines, std::string_view options,
                                       const std::string& name) {
  std::string key(options);
  for (const auto& [macro, value] : defines) (((key += '\n') += macro) += ' ') += value;
  for (const Source& source : sources) ((key += '\0') += source.name) += std::to_string(source.text.size());
  for (auto [found, end] = device.programs.equal_range(key); found != end; ++found) {
    if (std::ranges::equal(found->second.texts, sources, {}, {}, &Source::text)) return found->second;
  }
  Device::State::Program program{
      .program = build_program(device, whole_text(sources, defines),
                               options.empty() ? build_options : fmt::format("{} {}", build_options, options),
                               name)};
  program.texts.reserve(sources.size());
  for (const Source& source : sources) program.texts.emplace_back(source.text);
  return device.programs.emplace(std::move(key), std::move(program))->second;
}

Kernel::Compiled::Slot slot_for(cl_uint index, const std::string& type) {
  const std::size_t digits = std::min(type.find_first_of("0123456789"), type.size());
  for (int k = 0; k <= static_cast<int>(Scalar::float64); ++k) {
    if (type.compare(0, digits, name_of(static_cast<Scalar>(k))) != 0) continue;
    const std::size_t width = digits == type.size() ? 1 : std::stoul(type.substr(digits));
    return {index, static_cast<Scalar>(k), std::bit_ceil(width)};
  }
  return {index};
}

Kernel::Compiled inspect(const Device::State& device, const cl::Program& program, const std::string& name) {
  const DriverGuard guard;
  cl_int status = CL_SUCCESS;
  Kernel::Compiled compiled{.name = name, .kernel = cl::Kernel(program, name.c_str(), &status)};
  if (status == CL_INVALID_KERNEL_NAME) throw Error(fmt::format("the source has no kernel named '{}'", name));
  check_status(status, "preparing the kernel " + name);
  compiled.largest_work_group =
      std::min(device.info.largest_work_group,
               compiled.kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device.device));
  compiled.local_bytes = compiled.kernel.getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(device.device);
  for (cl_uint k = 0; k < compiled.kernel.getInfo<CL_KERNEL_NUM_ARGS>(); ++k) {
    const std::string type = compiled.kernel.getArgInfo<CL_KERNEL_ARG_TYPE_NAME>(k);
    std::string argument = compiled.kernel.getArgInfo<CL_KERNEL_ARG_NAME>(k);
    // PoCL renames built-in functions by macro, and with them any argument called `step` or `length`.
    if (argument.starts_with("_cl_")) argument.erase(0, 4);
    if (device.slab && argument == "whole_slab") {
      check_status(compiled.kernel.setArg(k, device.slab->buffer), "binding an array");
      continue;
    }
    if (k > 0 && argument == compiled.parameters.back().name + "_slab_place") {
      compiled.slots.back().has_place = true;
      continue;
    }
    compiled.parameters.push_back({.name = argument,
                                   .type = type.substr(0, type.find('*')),
                                   .is_pointer = type.ends_with('*'),
                                   .is_const = (compiled.kernel.getArgInfo<CL_KERNEL_ARG_TYPE_QUALIFIER>(k) &
                                                CL_KERNEL_ARG_TYPE_CONST) != 0});
    compiled.slots.push_back(slot_for(k, compiled.parameters.back().type));
  }
  return compiled;
}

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
    : device_(std::move(device)) {
  auto& program = cached_program(device_.state(), sources, defines, compiler_options, name);
  auto found = program.kernels.find(name);
  if (found == program.kernels.end())
    found = program.kernels.emplace(name, inspect(device_.state(), program.program, name)).first;
  compiled_ = &found->second;
}

const std::vector<Kernel::Parameter>& Kernel::parameters() const { return compiled_->parameters; }

bool Kernel::runs_in_groups_of(std::size_t group_size) const {
  return group_size <= compiled_->largest_work_group && compiled_->local_bytes <= device_.state().local_bytes;
}

std::size_t Kernel::group_size_up_to(std::size_t wanted) const {
  while (wanted > 1 && wanted > compiled_->largest_work_group) wanted /= 2;
  return wanted;
}

void Kernel::launch(std::size_t items, std::size_t group_size, std::span<const Argument> arguments) const {
  bind_arguments(device_, *compiled_, arguments);
  if (items == 0) return;
  Device::State& device = device_.state();
  const auto enqueue = [&](cl::CommandQueue& queue, cl::Event* event) {
    const cl_int status = queue.enqueueNDRangeKernel(compiled_->kernel, cl::NullRange,
                                                     (items + group_size - 1) / group_size * group_size,
                                                     group_size, nullptr, event);
    if (status != CL_SUCCESS) throw_launch_failure(device, *compiled_, group_size, status);
  };
  ++device.launches;
  double seconds = 0;
  if (compiled_->launched_group_sizes.insert(group_size).second) {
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
