#pragma once
#include <cstddef>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace sphagnum {

struct DeviceInfo {
  std::string name;
  std::string platform;
  std::string driver;
  bool is_cpu = false;
  bool is_gpu = false;
  bool has_double = false;
  int compute_units = 0;
  /// Single-precision lanes in one register; 1 on a GPU.
  int vector_width = 1;
  std::size_t memory_bytes = 0;
  /// What the driver promises for one array.
  std::size_t largest_buffer_bytes = 0;
  /// In work-items. A kernel's own limit may be lower.
  std::size_t largest_work_group = 1;
};

/// Which shape of code a device is given: one particle a work-item, or explicit vectors of particles.
enum class CodeForm { automatic, scalar, vector };

/// An OpenCL device with one in-order queue, a pool of memory and a cache of programs. Copies share all of
/// that, and belong to one thread at a time.
class Device {
 public:
  /// Every OpenCL device, in the order of their indices.
  static std::vector<DeviceInfo> list();

  /// `choice` is `cpu`, `gpu`, an index, or empty for a GPU if there is one. A discrete GPU is preferred.
  explicit Device(std::string_view choice = {}, CodeForm form = CodeForm::automatic);

  const DeviceInfo& info() const;
  /// Whether kernels should take their CPU shape: few work-items with long, explicitly vectorised loops.
  bool uses_vectors() const;
  /// Waits for all queued work.
  void finish() const;
  /// Lets queued work begin while the host does something else.
  void flush() const;

  /// The most device memory held at any one time.
  std::size_t peak_bytes() const;
  std::size_t launches() const;
  std::size_t programs_built() const;
  /// Host time spent compiling, which includes each kernel's first launch.
  double compile_seconds() const;
  /// Device time under each Timer's name. Waits for all queued work.
  std::map<std::string, double> timings() const;

  /// Books the kernels that are launched during its life under a name. The innermost timer counts.
  class Timer {
   public:
    Timer(const Device& device, const std::string& name);
    Timer(const Timer&) = delete;
    Timer& operator=(const Timer&) = delete;
    ~Timer();

   private:
    const Device& device_;
    double* outer_;
  };

  struct State;
  /// Internal to the library.
  explicit Device(std::shared_ptr<State> state) : state_(std::move(state)) {}
  State& state() const { return *state_; }

 private:
  std::shared_ptr<State> state_;
};

}  // namespace sphagnum
