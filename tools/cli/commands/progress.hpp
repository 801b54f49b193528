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

  double fraction_done() const;

  const Simulation& simulation_;
  std::optional<std::int64_t> last_step_;
  Log log_;
  bool is_terminal_;
  Clock::time_point start_ = Clock::now();
  double shown_at_ = 0;
  /// A resumed run does not start from zero.
  double done_before_;
};

}  // namespace sphagnum::cli
