#pragma once
#include <chrono>
#include <sphagnum/simulation.hpp>

namespace sphagnum::cli {

/// Shows how far a run is: a bar on a terminal, and otherwise a line in the log now and then.
class Progress {
 public:
  Progress(const Simulation& simulation, std::optional<std::int64_t> last_step, Log log);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  /// Clears the bar.
  ~Progress();

  void update();

 private:
  using Clock = std::chrono::steady_clock;

  const Simulation& simulation_;
  std::optional<std::int64_t> last_step_;
  Log log_;
  bool is_terminal_;
  Clock::time_point start_ = Clock::now();
  double shown_at_ = 0;
};

}  // namespace sphagnum::cli
