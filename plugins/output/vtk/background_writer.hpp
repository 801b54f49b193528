#pragma once
#include <functional>
#include <future>

namespace sphagnum {

/// Runs one job at a time on another thread. Since a job waits for the one before, at most two frames are in
/// memory.
class BackgroundWriter {
 public:
  /// Throws what the job before threw.
  void submit(std::function<void()> job) {
    wait();
    pending_ = std::async(std::launch::async, std::move(job));
  }
  void wait() {
    if (pending_.valid()) pending_.get();
  }

 private:
  std::future<void> pending_;
};

}  // namespace sphagnum
