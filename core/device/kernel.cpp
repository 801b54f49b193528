#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <sphagnum/error.hpp>
#include <sstream>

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

Device::State::Program& cached_program(Device::State& device, const std::string& text,
                                       const std::string& options, const std::string& name) {
  const std::string key = options + "\n" + text;
  if (const auto found = device.programs.find(key); found != device.programs.end()) return found->second;
  device.queue.finish();
  const DriverGuard guard;
  const CompileClock clock(device);
  constexpr int most_tries = 8;
  for (int tries = 1;; ++tries) {
    cl_int status = CL_SUCCESS;
    const cl::Program program(device.context, text, false, &status);
    check_status(status, "loading the kernel " + name);
    status = program.build({device.device}, options.c_str());
    if (status == CL_SUCCESS) return device.programs[key] = {.program = program};
    const std::string log = program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device.device);
    if (tries < most_tries && is_cache_race(device.info.platform, status, log)) continue;
    throw_build_failure(device, name, status, with_source_lines(log, text));
  }
}

Kernel::Compiled::Layout layout_of(const std::string& type) {
  const std::size_t digits = std::min(type.find_first_of("0123456789"), type.size());
  for (int k = 0; k <= static_cast<int>(Scalar::float64); ++k) {
    if (type.compare(0, digits, name_of(static_cast<Scalar>(k))) != 0) continue;
    const std::size_t width = digits == type.size() ? 1 : std::stoul(type.substr(digits));
    return {static_cast<Scalar>(k), std::bit_ceil(width)};
  }
  return {};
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
    compiled.parameters.push_back({.name = argument,
                                   .type = type.substr(0, type.find('*')),
                                   .is_pointer = type.ends_with('*'),
                                   .is_const = (compiled.kernel.getArgInfo<CL_KERNEL_ARG_TYPE_QUALIFIER>(k) &
                                                CL_KERNEL_ARG_TYPE_CONST) != 0});
    compiled.layouts.push_back(layout_of(compiled.parameters.back().type));
  }
  return compiled;
}

template <class T>
cl_int set_numbers(cl::Kernel& kernel, cl_uint index, std::size_t width, const Argument::Value& value) {
  std::array<T, 16> numbers{};
  if (const auto* list = std::get_if<std::vector<double>>(&value)) {
    if (list->size() > width) return CL_INVALID_ARG_SIZE;
    std::ranges::transform(*list, numbers.begin(), [](double number) { return static_cast<T>(number); });
  } else if (const auto* real = std::get_if<double>(&value)) {
    numbers.fill(static_cast<T>(*real));
  } else {
    const auto* whole = std::get_if<std::int64_t>(&value);
    if constexpr (std::is_integral_v<T>) {
      if (whole ? !std::in_range<T>(*whole) : !std::in_range<T>(std::get<std::uint64_t>(value))) {
        return CL_INVALID_ARG_VALUE;
      }
    }
    numbers.fill(whole ? static_cast<T>(*whole) : static_cast<T>(std::get<std::uint64_t>(value)));
  }
  return kernel.setArg(index, width * sizeof(T), numbers.data());
}

void bind_argument(const Device& device, Kernel::Compiled& compiled, cl_uint index,
                   const Argument::Value& value) {
  const Kernel::Parameter& parameter = compiled.parameters[index];
  const Kernel::Compiled::Layout& layout = compiled.layouts[index];
  const auto refuse = [&](const std::string& given) {
    throw Error(fmt::format("the kernel {} declares '{}' as {}{}, but was given {}", compiled.name,
                            parameter.name, parameter.type, parameter.is_pointer ? "*" : "", given));
  };
  if (const auto* const* pointer = std::get_if<const Array*>(&value)) {
    const Array& array = **pointer;
    if (!parameter.is_pointer || layout.scalar.value_or(array.scalar()) != array.scalar()) {
      refuse("an array of " + name_of(array.scalar()));
    }
    if (&array.device().state() != &device.state()) refuse("an array on another device");
    check_status(compiled.kernel.setArg(index, array.memory().buffer), "binding an array");
    return;
  }
  if (parameter.is_pointer || !layout.scalar) refuse("a number");
  const auto set = [&](auto zero) {
    return set_numbers<decltype(zero)>(compiled.kernel, index, layout.width, value);
  };
  if (visit_scalar(*layout.scalar, set) != CL_SUCCESS) refuse("a number that does not fit");
}

void bind_arguments(const Device& device, Kernel::Compiled& compiled, std::span<const Argument> arguments) {
  for (cl_uint k = 0; k < compiled.parameters.size(); ++k) {
    const std::string& name = compiled.parameters[k].name;
    const auto argument = std::ranges::find(arguments, name, &Argument::name);
    if (argument == arguments.end())
      throw Error(fmt::format("the kernel {} was not given '{}'", compiled.name, name));
    bind_argument(device, compiled, k, argument->value);
  }
  if (arguments.size() == compiled.parameters.size()) return;
  for (const Argument& argument : arguments) {
    if (std::ranges::count(compiled.parameters, argument.name, &Kernel::Parameter::name) == 0) {
      throw Error(fmt::format("the kernel {} has no argument '{}'", compiled.name, argument.name));
    }
  }
  throw Error(fmt::format("the kernel {} was given an argument twice", compiled.name));
}

/// For how many launches this one is timed; 0 if it is not. Timing a launch costs a GPU's driver 13
/// microseconds, so a kernel that runs often is sampled there.
std::size_t timing_weight(const Device::State& device, Kernel::Compiled& compiled) {
  constexpr std::size_t exact_launches = 60;
  constexpr std::size_t period = 11;
  if (device.current_timing == nullptr || !device.is_profiled) return 0;
  if (device.info.is_cpu || ++compiled.timed_launches <= exact_launches) return 1;
  return compiled.timed_launches % period == 0 ? period : 0;
}

}  // namespace

Kernel::Kernel(Device device, const std::vector<Source>& sources, const std::string& name,
               const Defines& defines, std::string_view compiler_options)
    : device_(std::move(device)) {
  std::string options = build_options;

  if (!compiler_options.empty()) (options += ' ') += compiler_options;
  auto& program = cached_program(device_.state(), whole_text(sources, defines), options, name);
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
  const auto enqueue = [&](cl::Event* event) {
    const cl_int status = device.queue.enqueueNDRangeKernel(
        compiled_->kernel, cl::NullRange, (items + group_size - 1) / group_size * group_size, group_size,
        nullptr, event);
    if (status != CL_SUCCESS) throw_launch_failure(device, *compiled_, group_size, status);
  };
  ++device.launches;
  if (compiled_->launched_group_sizes.insert(group_size).second) {
    // PoCL makes machine code at the first launch with each group size.
    device_.finish();
    const DriverGuard guard;
    const CompileClock clock(device);
    cl::Event event;
    enqueue(&event);
    device_.finish();
    // The kernel's own running time is no compile time.
    const double seconds = seconds_of(event);
    device.compile_seconds -= seconds;
    if (device.current_timing != nullptr) *device.current_timing += seconds;
  } else if (const std::size_t weight = timing_weight(device, *compiled_); weight > 0) {
    cl::Event event;
    enqueue(&event);
    device.timed_launches.push_back({std::move(event), device.current_timing, weight});
  } else {
    enqueue(nullptr);
  }
}

void Kernel::launch(std::size_t items, std::initializer_list<Argument> arguments) const {
  launch(items, group_size_up_to(device_.info().is_gpu ? 128 : 256), arguments);
}

}  // namespace sphagnum
