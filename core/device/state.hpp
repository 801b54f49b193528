#pragma once
// What stands behind a Device. Only this folder sees the OpenCL headers.
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#include <CL/opencl.hpp>
#include <optional>
#include <set>
#include <sphagnum/kernel.hpp>
#include <unordered_map>
#include <utility>

namespace sphagnum {

bool is_out_of_memory(cl_int status);
std::string status_message(cl_int status, std::string_view doing);
/// Throws an Error that says what was being done, unless `status` is success.
void check_status(cl_int status, std::string_view doing);

/// How long a finished command ran; zero if its queue does not profile.
double seconds_of(const cl::Event& event);

struct Array::Memory {
  cl::Buffer buffer;
  std::size_t bytes = 0;
};

/// Keeps released buffers for the next array of about that size. The queue is in order, so a buffer may be
/// handed out again while kernels that used it are still waiting.
class MemoryPool {
 public:
  std::unique_ptr<Array::Memory> acquire(const Device::State& device, std::size_t bytes);
  void release(std::unique_ptr<Array::Memory> memory);
  std::size_t peak_bytes() const { return peak_bytes_; }

 private:
  void forget(const Array::Memory& idle);

  /// Oldest first.
  std::vector<std::unique_ptr<Array::Memory>> idle_;
  std::size_t idle_bytes_ = 0;
  std::size_t held_bytes_ = 0;
  std::size_t peak_bytes_ = 0;
};

struct Kernel::Compiled {
  /// The scalar type and width of a parameter; no scalar for a struct.
  struct Layout {
    std::optional<Scalar> scalar;
    std::size_t width = 1;
  };
  std::string name;
  cl::Kernel kernel;
  std::vector<Kernel::Parameter> parameters;
  std::vector<Layout> layouts;
  std::size_t largest_work_group = 1;
  std::size_t local_bytes = 0;
  std::set<std::size_t> launched_group_sizes;
  std::size_t timed_launches = 0;
};

struct Device::State {
  struct Program {
    cl::Program program;
    std::map<std::string, Kernel::Compiled> kernels;
  };

  struct TimedLaunch {
    cl::Event event;
    double* seconds;
    /// How many launches it stands for.
    std::size_t weight;
  };

  State() = default;
  State(const State&) = delete;
  State& operator=(const State&) = delete;
  ~State();

  /// Takes the device and the context of a queue.
  void adopt(cl::CommandQueue of_queue, CodeForm form);
  /// Books the times of finished launches. Call it only when the queue has just been drained.
  void book_timings();

  DeviceInfo info;
  /// The local memory of a work-group.
  std::size_t local_bytes = 0;
  bool uses_vectors = false;
  bool is_profiled = false;
  cl::Device device;
  cl::Context context;
  cl::CommandQueue queue;
  MemoryPool pool;
  /// By the options and the whole source, macros included. Drivers keep their own caches on disk.
  std::unordered_map<std::string, Program> programs;
  double compile_seconds = 0;
  std::size_t launches = 0;
  std::map<std::string, double> timings;
  double* current_timing = nullptr;
  std::vector<TimedLaunch> timed_launches;
  /// On a GPU, page-locked memory through which small reads pass, since they arrive sooner there.
  cl::Buffer staging_buffer;
  std::span<std::byte> staging;
};

}  // namespace sphagnum
