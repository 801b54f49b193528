#pragma once
#include <chrono>

#include "pipeline.hpp"
#include "runtime/faults.hpp"

namespace sphagnum {

/// Keeps a recent state in memory, and after a failure replays the run from there to find out what began it.
class PostMortem {
 public:
  /// Claims the folder for the last good state.
  PostMortem(Context& context, Pipeline& pipeline, const Location& scene);

  /// Before each step. It takes a snapshot now and then, so that they cost half a percent of the time.
  void watch();
  /// The state has changed in a way that a replay would miss. The next `watch` that can afford it takes one.
  void forget() { recent_.reset(); }

  /// After a failure. It leaves the run in its last good state, writes that for ParaView, and
  /// returns lines that tell of both. The replay writes nothing else.
  std::string explain(std::int64_t failed_step);

 private:
  using Clock = std::chrono::steady_clock;

  void keep(const State& state) const;
  Snapshot take() const;
  void restore(const Snapshot& snapshot) const;
  /// Replays up to the failed step, and looks closely at the last two. `good` follows the sound states.
  std::optional<Fault> find_fault(std::int64_t failed_step, std::optional<Snapshot>& good) const;
  std::string write_state() const;

  Context& context_;
  Pipeline& pipeline_;
  std::optional<Snapshot> recent_;
  double recent_time_ = 0;
  /// The one before it. A blow-up takes many steps, and may have begun before the recent one was taken.
  std::optional<Snapshot> earlier_;
  Clock::time_point next_;
  /// When the snapshots so far will have been paid for.
  Clock::time_point paid_;
  Clock::time_point affordable_;
};

}  // namespace sphagnum
