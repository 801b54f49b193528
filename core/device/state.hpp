#pragma once
// What stands behind a Device.
#include <algorithm>
#include <functional>
#include <set>
#include <sphagnum/internal/launching.hpp>
#include <unordered_map>
#include <utility>

#include "slab.hpp"

namespace sphagnum {

bool is_out_of_memory(cl_int status);
std::string status_message(cl_int status, std::string_view doing);
/// Throws an Error that says what was being done, unless `status` is success.
void check_status(cl_int status, std::string_view doing);

/// How long a finished command ran; zero if its queue does not profile.
double seconds_of(const cl::Event& event);

/// A buffer of its own, or a range of the slab.
struct Array::Memory {
  Memory() = default;
  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;
  ~Memory();

  /// A buffer that starts at its first byte.
  const cl::Buffer& as_argument();
  /// The same as an image, with a texel for each 16 bytes.
  const cl::Image1DBuffer& as_image(const Device::State& device);
  void drop_views();
  /// Moves it to a buffer of its own, with its contents.
  void leave_slab(const Device::State& device);

  cl::Buffer buffer;
  /// Of its first byte in `buffer`.
  std::size_t place = 0;
  std::size_t bytes = 0;
  Slab* slab = nullptr;
  /// Its views, once they are needed: its sub-buffer of the slab, and its image.
  cl::Buffer part;
  cl::Image1DBuffer image;
};

/// Keeps released buffers for the next array of about that size. The queue is in order, so a buffer may be
/// handed out again while kernels that used it are still waiting.
class MemoryPool {
 public:
  std::unique_ptr<Array::Memory> acquire(Device::State& device, std::size_t bytes);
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
  /// How a parameter is bound.
  struct Slot {
    /// None for a struct or an image.
    std::optional<Scalar> scalar;
    std::size_t width = 1;
    bool is_image = false;
    /// Of its first byte among the packed arguments; of an image, its index in the packed form.
    std::size_t offset = 0;
    /// Where it stood among the arguments of the last launch, and most likely does again.
    std::size_t last_given = 0;
  };
  /// A timed launch, which stands for those of about its size until the next one is timed.
  struct Sample {
    /// Counts a launch. The gaps between samples grow, since each makes the host wait twice.
    bool is_due() {
      if (launches++ < next) return false;
      next = launches + std::min<std::size_t>(launches, seconds < 1e-4 ? 1000 : 250);
      return true;
    }

    double seconds = 0;
    std::size_t launches = 0;
    std::size_t next = 0;
  };

  std::string name;
  /// Where there is a packed form, the plain one is built only when a launch needs it.
  cl::Kernel kernel;
  std::function<cl::Kernel()> build_plain;
  cl::Kernel packed_kernel;
  std::vector<std::byte> packed;
  std::vector<Kernel::Parameter> parameters;
  std::vector<Slot> slots;
  std::size_t largest_work_group = 1;
  std::size_t local_bytes = 0;
  /// With the form, plain or packed.
  std::set<std::pair<const cl::Kernel*, std::size_t>> launched_group_sizes;
  /// By the greatest power of two in the number of work-items.
  std::map<std::size_t, Sample> samples;
};

struct Device::State {
  struct Program {
    std::vector<std::string> texts;
    /// As the compiler gets them.
    std::string whole_text;
    std::string options;
    /// The one that holds its kernels that have no packed form.
    cl::Program program;
    /// With the plain forms of the others.
    cl::Program plain_program;
    std::map<std::string, Kernel::Compiled> kernels;
  };

  struct TimedLaunch {
    cl::Event event;
    double* seconds;
  };

  State() = default;
  State(const State&) = delete;
  State& operator=(const State&) = delete;
  ~State();

  /// Takes the device and the context of a queue.
  void adopt(cl::CommandQueue of_queue, CodeForm form);
  /// Call it whenever the queue has been drained. It books the times of launches, and frees `upload_staging`.
  void note_drained();

  DeviceInfo info;
  /// The local memory of a work-group.
  std::size_t local_bytes = 0;
  /// In texels; 0 if it has no images.
  std::size_t largest_image = 0;
  bool uses_vectors = false;
  bool is_profiled = false;
  cl::Device device;
  cl::Context context;
  cl::CommandQueue queue;
  /// On a GPU, `queue` does not profile, since that would add 8 microseconds to each read. Samples of the
  /// launches are timed on this one.
  cl::CommandQueue timing_queue;
  std::optional<Slab> slab;
  MemoryPool pool;
  /// Read from the cache at their first use.
  std::optional<LaunchSizes> launch_sizes;
  /// By the options, the macros, and the names and sizes of the sources. Drivers keep their own caches on
  /// disk.
  std::unordered_multimap<std::string, Program> programs;
  double compile_seconds = 0;
  std::size_t launches = 0;
  std::map<std::string, double> timings;
  double* current_timing = nullptr;
  std::vector<TimedLaunch> timed_launches;
  /// On a GPU, page-locked memory through which small transfers pass. Reads arrive sooner there, and writes
  /// need no wait.
  cl::Buffer staging_buffer;
  std::span<std::byte> staging;
  std::span<std::byte> upload_staging;
  /// The bytes of `upload_staging` that queued writes may still read.
  std::size_t uploading = 0;
};

}  // namespace sphagnum
