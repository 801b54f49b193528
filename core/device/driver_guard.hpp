#pragma once
#include <array>
#include <csignal>
#include <mutex>

namespace sphagnum {

/// Stands around the calls that start a driver or make it compile. PoCL is not safe from two threads in
/// those, and drivers install signal handlers of their own. So one thread has a guard at a time, and the host
/// gets its handlers back.
class DriverGuard {
 public:
  DriverGuard();
  DriverGuard(const DriverGuard&) = delete;
  DriverGuard& operator=(const DriverGuard&) = delete;
  ~DriverGuard();

 private:
  std::scoped_lock<std::mutex> lock_;
  /// By the signal's number.
  std::array<struct sigaction, NSIG> handlers_{};
  sigset_t mask_{};
};

}  // namespace sphagnum
