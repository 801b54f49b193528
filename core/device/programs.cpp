// Builds programs, and keeps them with what is known of their kernels.
#include "programs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <sphagnum/error.hpp>
#include <sstream>

#include "driver_guard.hpp"
#include "packing.hpp"
#include "rejection.hpp"

namespace sphagnum {
namespace {

// Not -cl-fast-relaxed-math: it erases compensated sums and tests for NaN.
constexpr const char* build_options = "-cl-std=CL1.2 -cl-mad-enable -cl-kernel-arg-info -w";

constexpr const char* double_pragma =
    "#ifdef cl_khr_fp64\n#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n#endif\n";

std::string whole_text(const std::vector<Source>& sources, const Defines& defines) {
  std::string text;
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

/// `head` goes before the program's text.
cl::Program build_program(Device::State& device, const Device::State::Program& sources,
                          const std::string& head, const std::string& name) {
  const std::string text = double_pragma + head + sources.whole_text;
  device.queue.finish();
  const DriverGuard guard;
  const CompileClock clock(device);
  constexpr int most_tries = 8;
  for (int tries = 1;; ++tries) {
    cl_int status = CL_SUCCESS;
    cl::Program program(device.context, text, false, &status);
    check_status(status, "loading the kernel " + name);
    status = program.build({device.device}, sources.options.c_str());
    if (status == CL_SUCCESS) return program;
    const std::string log = program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device.device);
    if (tries < most_tries && is_cache_race(device.info.platform, status, log)) continue;
    throw_build_failure(device, name, status, with_source_lines(log, text));
  }
}

Kernel::Compiled::Slot slot_for(const std::string& type) {
  const std::size_t digits = std::min(type.find_first_of("0123456789"), type.size());
  for (int k = 0; k <= static_cast<int>(Scalar::float64); ++k) {
    if (type.compare(0, digits, name_of(static_cast<Scalar>(k))) != 0) continue;
    const std::size_t width = digits == type.size() ? 1 : std::stoul(type.substr(digits));
    return {static_cast<Scalar>(k), std::bit_ceil(width)};
  }
  return {.is_image = type.find("image1d_buffer_t") != std::string::npos};
}

cl::Kernel kernel_named(const cl::Program& program, const std::string& name) {
  const DriverGuard guard;
  cl_int status = CL_SUCCESS;
  cl::Kernel kernel(program, name.c_str(), &status);
  if (status == CL_INVALID_KERNEL_NAME) throw Error(fmt::format("the source has no kernel named '{}'", name));
  check_status(status, "preparing the kernel " + name);
  return kernel;
}

void read_limits(const Device::State& device, const cl::Kernel& kernel, Kernel::Compiled& compiled) {
  const DriverGuard guard;
  compiled.largest_work_group = std::min(device.info.largest_work_group,
                                         kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device.device));
  compiled.local_bytes = kernel.getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(device.device);
}

void read_parameters(const cl::Kernel& kernel, Kernel::Compiled& compiled) {
  for (cl_uint k = 0; k < kernel.getInfo<CL_KERNEL_NUM_ARGS>(); ++k) {
    const std::string type = kernel.getArgInfo<CL_KERNEL_ARG_TYPE_NAME>(k);
    std::string argument = kernel.getArgInfo<CL_KERNEL_ARG_NAME>(k);
    // PoCL renames built-in functions by macro, and with them any argument called `step` or `length`.
    if (argument.starts_with("_cl_")) argument.erase(0, 4);
    compiled.parameters.push_back(
        {.name = argument,
         .type = type.substr(0, type.find('*')),
         .is_pointer = type.ends_with('*'),
         .is_const = (kernel.getArgInfo<CL_KERNEL_ARG_TYPE_QUALIFIER>(k) & CL_KERNEL_ARG_TYPE_CONST) != 0});
    compiled.slots.push_back(slot_for(compiled.parameters.back().type));
  }
}

/// Builds a program, and adds those of its kernels that have a packed form.
void build_packed(Device::State& device, Device::State::Program& program, const std::string& name) {
  constexpr std::string_view ending = "_signature";
  const cl::Program signatures = build_program(device, program, "#define SHOWS_SIGNATURES\n", name);
  std::string head = "#define PACKS_ARGUMENTS\n";
  std::istringstream names(signatures.getInfo<CL_PROGRAM_KERNEL_NAMES>());
  for (std::string shown; std::getline(names, shown, ';');) {
    if (!shown.ends_with(ending)) continue;
    const std::string own = shown.substr(0, shown.size() - ending.size());
    Kernel::Compiled& compiled = program.kernels[own] = {.name = own};
    read_parameters(kernel_named(signatures, shown), compiled);
    head += lay_out_packed(compiled);
  }
  program.program = build_program(device, program, head, name);
  for (auto& [own, compiled] : program.kernels) {
    compiled.packed_kernel = kernel_named(program.program, own);
    check_status(compiled.packed_kernel.setArg(0, device.slab->buffer), "binding an array");
    read_limits(device, compiled.packed_kernel, compiled);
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
  Device::State::Program made{.whole_text = whole_text(sources, defines), .options = build_options};
  if (!options.empty()) (made.options += ' ') += options;
  made.texts.reserve(sources.size());
  for (const Source& source : sources) made.texts.emplace_back(source.text);
  if (device.slab && std::ranges::count(sources, packing_macros().name, &Source::name) > 0) {
    build_packed(device, made, name);
  } else {
    made.program = build_program(device, made, "", name);
  }
  Device::State::Program& program = device.programs.emplace(std::move(key), std::move(made))->second;
  for (auto& entry : program.kernels) {
    entry.second.build_plain = [&device, &program, own = entry.first] {
      if (program.plain_program() == nullptr) program.plain_program = build_program(device, program, "", own);
      return kernel_named(program.plain_program, own);
    };
  }
  return program;
}

}  // namespace

Kernel::Compiled& compiled_kernel(Device::State& device, const std::vector<Source>& sources,
                                  const std::string& name, const Defines& defines, std::string_view options) {
  Device::State::Program& program = cached_program(device, sources, defines, options, name);
  if (const auto found = program.kernels.find(name); found != program.kernels.end()) return found->second;
  Kernel::Compiled compiled{.name = name, .kernel = kernel_named(program.program, name)};
  read_limits(device, compiled.kernel, compiled);
  read_parameters(compiled.kernel, compiled);
  return program.kernels[name] = std::move(compiled);
}

}  // namespace sphagnum
