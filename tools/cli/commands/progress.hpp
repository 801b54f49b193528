#pragma once
#include <chrono>

#include "commands.hpp"

namespace sphagnum::cli {

/// Shows how far a run is: a bar on a terminal, and otherwise a line in the log now and then.
class Progress {
 public:
  Progress(const Simulation& simulation, const Request& request, const Ranks& ranks);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  /// Clears the bar.
  ~Progress();

  /// Never for a quiet request.
  bool is_due() const;
  /// Collective.
  void show();

 private:
  using Clock = std::chrono::steady_clock;

  double elapsed_seconds() const;
  double fraction_done() const;
  /// Of the particles that are not part of a wall, in m/s.
  double greatest_speed() const;

  const Simulation& simulation_;
  const Request& request_;
  const Ranks& ranks_;
  bool has_bar_;
  Clock::time_point start_ = Clock::now();
  /// A resumed run does not start from zero.
  double done_before_;
  /// When it was last shown.
  struct {
    double seconds;
    double time;
    std::int64_t steps;
  } shown_;
};

}  // namespace sphagnum::cli
