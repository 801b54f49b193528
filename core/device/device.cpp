#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <sphagnum/error.hpp>

#include "driver_guard.hpp"
#include "gpu_choice.hpp"
#include "state.hpp"

namespace sphagnum {
namespace {

/// This, like any first question to a driver, needs a DriverGuard.
std::vector<cl::Device> all_devices() {
  std::vector<cl::Platform> platforms;
  cl::Platform::get(&platforms);
  std::vector<cl::Device> devices;
  for (const cl::Platform& platform : platforms) {
    std::vector<cl::Device> found;
    platform.getDevices(CL_DEVICE_TYPE_ALL, &found);
    devices.insert(devices.end(), found.begin(), found.end());
  }
  return devices;
}

cl_platform_id platform_of(const cl::Device& device) {
  return cl::Platform(device.getInfo<CL_DEVICE_PLATFORM>())();
}

DeviceInfo describe(const cl::Device& device) {
  const cl_device_type type = device.getInfo<CL_DEVICE_TYPE>();
  return {.name = device.getInfo<CL_DEVICE_NAME>(),
          .platform = cl::Platform(device.getInfo<CL_DEVICE_PLATFORM>()).getInfo<CL_PLATFORM_NAME>(),
          .driver = device.getInfo<CL_DRIVER_VERSION>(),
          .is_cpu = (type & CL_DEVICE_TYPE_CPU) != 0,
          .is_gpu = (type & CL_DEVICE_TYPE_GPU) != 0,
          .has_double = device.getInfo<CL_DEVICE_DOUBLE_FP_CONFIG>() != 0,
          .compute_units = static_cast<int>(device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>()),
          .vector_width = static_cast<int>(device.getInfo<CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT>()),
          .memory_bytes = device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>(),
          .largest_buffer_bytes = device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>(),
          .largest_work_group = std::min(device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>(),
                                         device.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>().at(0))};
}

/// As domain:bus:device, from Khronos' extension or else AMD's or NVIDIA's older one. Their numbers are
/// written out, since older headers lack them.
std::string pci_address(const cl::Device& device) {
  const std::string extensions = device.getInfo<CL_DEVICE_EXTENSIONS>();
  const auto ask = [&](const char* extension, cl_device_info question, auto& answer) {
    return extensions.find(extension) != std::string::npos &&
           clGetDeviceInfo(device(), question, sizeof answer, &answer, nullptr) == CL_SUCCESS;
  };
  const auto address = [](cl_uint domain, cl_uint bus, cl_uint slot) {
    return fmt::format("{:x}:{:x}:{:x}", domain, bus, slot);
  };
  if (std::array<cl_uint, 4> place{}; ask("cl_khr_pci_bus_info", 0x410F, place))
    return address(place[0], place[1], place[2]);
  if (std::array<cl_uchar, 24> topology{}; ask("cl_amd_device_attribute_query", 0x4037, topology))
    return address(0, topology[21], topology[22]);
  constexpr const char* nvidia = "cl_nv_device_attribute_query";
  cl_uint domain = 0;
  cl_uint bus = 0;
  cl_uint slot_and_function = 0;
  if (!ask(nvidia, 0x4008, bus) || !ask(nvidia, 0x4009, slot_and_function)) return {};
  ask(nvidia, 0x400A, domain);
  return address(domain, bus, slot_and_function >> 3U);
}

/// NVIDIA's driver gains by it. PoCL has one in the GPU's form of code, so that tests there cover it.
bool wants_slab(const DeviceInfo& info, bool uses_vectors) {
  return !uses_vectors && (is_nvidia(info) || info.platform == "Portable Computing Language");
}

std::size_t choose(std::string_view choice, const std::vector<DeviceInfo>& devices) {
  if (devices.empty()) {
    throw Error("no OpenCL device was found: install your GPU's driver, or pocl-opencl-icd for the CPU");
  }
  std::size_t index = devices.size();
  if (choice.empty() || choice == "gpu") {
    if (const std::vector<std::size_t> gpus = preferred_gpus(); !gpus.empty()) return gpus[0];
    if (choice.empty()) return 0;
  } else if (choice == "cpu") {
    index = static_cast<std::size_t>(std::ranges::find_if(devices, &DeviceInfo::is_cpu) - devices.begin());
  } else if (std::from_chars(choice.begin(), choice.end(), index).ptr != choice.end()) {
    index = devices.size();
  }
  if (index < devices.size()) return index;
  std::string known;
  for (std::size_t k = 0; k < devices.size(); ++k) known += fmt::format("\n  {}: {}", k, devices[k].name);
  throw InputError(
      {}, fmt::format("there is no device '{}'; choose cpu, gpu or an index among:{}", choice, known));
}

}  // namespace

std::vector<std::size_t> preferred_gpus() {
  const DriverGuard guard;
  const std::vector<cl::Device> devices = all_devices();
  std::vector<Gpu> gpus;
  for (std::size_t k = 0; k < devices.size(); ++k) {
    const cl::Device& device = devices[k];
    const DeviceInfo info = describe(device);
    const auto is_same = [&](const cl::Device& other) { return other() == device(); };
    // Some loaders list a driver that is registered twice as two platforms, with the same devices.
    if (!info.is_gpu || std::ranges::any_of(std::span(devices).first(k), is_same)) continue;
    const auto first_of_platform = std::ranges::find(devices, platform_of(device), platform_of);
    cl_bool is_integrated = CL_FALSE;
    device.getInfo(CL_DEVICE_HOST_UNIFIED_MEMORY, &is_integrated);
    gpus.push_back({.index = k,
                    .platform_index = static_cast<std::size_t>(first_of_platform - devices.begin()),
                    .platform = info.platform,
                    .vendor = device.getInfo<CL_DEVICE_VENDOR_ID>(),
                    .is_integrated = is_integrated != CL_FALSE,
                    .address = pci_address(device)});
  }
  return preferred_gpus(std::move(gpus));
}

bool is_out_of_memory(cl_int status) {
  return status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY ||
         status == CL_INVALID_BUFFER_SIZE;
}

std::string status_message(cl_int status, std::string_view doing) {
  return fmt::format("{} while {} (OpenCL error {})",
                     is_out_of_memory(status) ? "the device ran out of memory" : "the device failed", doing,
                     status);
}

void check_status(cl_int status, std::string_view doing) {
  if (status != CL_SUCCESS) throw Error(status_message(status, doing));
}

double seconds_of(const cl::Event& event) {
  cl_ulong start = 0;
  cl_ulong end = 0;
  event.getProfilingInfo(CL_PROFILING_COMMAND_START, &start);
  event.getProfilingInfo(CL_PROFILING_COMMAND_END, &end);
  return 1e-9 * static_cast<double>(end - start);
}

std::vector<DeviceInfo> Device::list() {
  const DriverGuard guard;
  std::vector<DeviceInfo> infos;
  std::ranges::transform(all_devices(), std::back_inserter(infos), describe);
  return infos;
}

Device::Device(std::string_view choice, CodeForm form) : state_(std::make_shared<State>()) {
  const std::vector<DeviceInfo> infos = list();
  const std::size_t index = choose(choice, infos);
  const DriverGuard guard;
  const cl::Device device = all_devices().at(index);
  cl_int status = CL_SUCCESS;
  const cl::Context context(device, nullptr, nullptr, nullptr, &status);
  check_status(status, "opening " + infos[index].name);
  const auto make_queue = [&](bool profiles) {
    cl::CommandQueue queue(context, device, profiles ? CL_QUEUE_PROFILING_ENABLE : 0, &status);
    check_status(status, "making a queue on " + infos[index].name);
    return queue;
  };
  state_->adopt(make_queue(infos[index].is_cpu), form);
  if (!infos[index].is_cpu) state_->timing_queue = make_queue(true);
}

void Device::State::adopt(cl::CommandQueue of_queue, CodeForm form) {
  queue = std::move(of_queue);
  device = queue.getInfo<CL_QUEUE_DEVICE>();
  context = queue.getInfo<CL_QUEUE_CONTEXT>();
  info = describe(device);
  local_bytes = device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>();
  uses_vectors = form == CodeForm::automatic ? !info.is_gpu : form == CodeForm::vector;
  if (device.getInfo<CL_DEVICE_IMAGE_SUPPORT>() != 0)
    device.getInfo(CL_DEVICE_IMAGE_MAX_BUFFER_SIZE, &largest_image);
  is_profiled = (queue.getInfo<CL_QUEUE_PROPERTIES>() & CL_QUEUE_PROFILING_ENABLE) != 0;
  cl_int status = CL_SUCCESS;
  if (wants_slab(info, uses_vectors)) {
    const std::size_t bytes =
        std::bit_floor(std::min({info.memory_bytes / 128, info.largest_buffer_bytes, std::size_t{1} << 30U}));
    // PoCL makes no image of a part of a buffer.
    if (!is_nvidia(info)) largest_image = 0;
    cl::Buffer buffer(context, CL_MEM_READ_WRITE, bytes, nullptr, &status);
    check_status(status, "allocating memory of " + info.name);
    // This puts it on the device. While only its parts have been used, NVIDIA's driver takes milliseconds to
    // make and release one.
    static constexpr cl_uint zero = 0;
    check_status(queue.enqueueWriteBuffer(buffer, CL_FALSE, 0, sizeof zero, &zero),
                 "allocating memory of " + info.name);
    slab.emplace(std::move(buffer), bytes, device.getInfo<CL_DEVICE_MEM_BASE_ADDR_ALIGN>() / 8);
  }
  if (info.is_cpu) return;
  constexpr std::size_t staging_bytes = std::size_t{1} << 20U;
  staging_buffer = cl::Buffer(context, CL_MEM_ALLOC_HOST_PTR, 2 * staging_bytes);
  void* mapped = queue.enqueueMapBuffer(staging_buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                        2 * staging_bytes, nullptr, nullptr, &status);
  check_status(status, "mapping memory of " + info.name);
  staging = {static_cast<std::byte*>(mapped), staging_bytes};
  upload_staging = {staging.data() + staging_bytes, staging_bytes};
}

Device::State::~State() {
  if (!staging.empty()) queue.enqueueUnmapMemObject(staging_buffer, staging.data());
  if (queue() != nullptr) queue.finish();
}

void Device::State::note_drained() {
  for (const auto& [event, seconds] : timed_launches) *seconds += seconds_of(event);
  timed_launches.clear();
  uploading = 0;
}

const DeviceInfo& Device::info() const { return state_->info; }
bool Device::uses_vectors() const { return state_->uses_vectors; }
std::size_t Device::peak_bytes() const { return state_->pool.peak_bytes(); }
std::size_t Device::launches() const { return state_->launches; }
std::size_t Device::programs_built() const { return state_->programs.size(); }
double Device::compile_seconds() const { return state_->compile_seconds; }

void Device::flush() const { check_status(state_->queue.flush(), "starting kernels"); }

void Device::finish() const {
  check_status(state_->queue.finish(), "running kernels");
  state_->note_drained();
}

std::map<std::string, double> Device::timings() const {
  finish();
  return state_->timings;
}

Device::Timer::Timer(const Device& device, const std::string& name)
    : device_(device), outer_(std::exchange(device.state().current_timing, &device.state().timings[name])) {}

Device::Timer::~Timer() { device_.state().current_timing = outer_; }

}  // namespace sphagnum
