#pragma once
#include <array>
#include <csignal>
#include <mutex>

namespace sphagnum {

/// Stands around the calls that start a driver or make it compile. PoCL is not safe from two threads in
/// those, and it and LLVM install signal handlers of their own. So one thread has a guard at a time, and the
/// host gets its handlers back.
class DriverGuard {
 public:
  DriverGuard();
  DriverGuard(const DriverGuard&) = delete;
  DriverGuard& operator=(const DriverGuard&) = delete;
  ~DriverGuard();

 private:
  std::scoped_lock<std::mutex> lock_;
  /// By number, up to the real-time signals.
  std::array<struct sigaction, 32> handlers_{};
};

}  // namespace sphagnum
