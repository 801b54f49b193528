#pragma once
#include <chrono>

#include "state.hpp"

namespace sphagnum {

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

/// From the device's cache, to which it is added if need be.
Kernel::Compiled& compiled_kernel(Device::State& device, const std::vector<Source>& sources,
                                  const std::string& name, const Defines& defines, std::string_view options);

}  // namespace sphagnum
