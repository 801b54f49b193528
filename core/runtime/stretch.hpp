#pragma once
#include "compiler/transform.hpp"
#include "launch.hpp"

namespace sphagnum {

/// Compiles a Work and runs it: some launches, and one read of their results.
class Stretch {
 public:
  Stretch(Model& model, Purpose purpose, const std::string& stage)
      : work{.purpose = purpose, .stage = stage}, model_(model) {}

  /// Fuses it for the groups as they are now. Running does so whenever it has to.
  void compile();
  void require_loops();
  /// Passes see `time` as `t`. Returns the results of all ranks.
  std::vector<double> run(double time, double step);

  /// The least of the terms' limits on the time step that need no particle's state.
  double constant_time_step_limit() const;
  /// A line for each kernel.
  std::string description() const;
  std::string code() const;

  /// It must be finished before the stretch is first compiled.
  Work work;

 private:
  bool is_up_to_date() const;
  /// Queues the launches, whose results go to the next row. Returns where that begins.
  std::size_t launch_all();
  std::vector<double> read_results();

  Model& model_;
  std::uint64_t revision_ = 0;
  Extensions extensions_;
  std::unique_ptr<Fusion> fusion_;
  std::vector<Launch> launches_;
  /// A row for each of many runs, so that clearing them is rare: the results, then the counters of each
  /// launch.
  std::optional<Array> results_;
  std::size_t result_row_ = 0;
  double longest_step_ = 0;
};

using Stretches = std::vector<std::unique_ptr<Stretch>>;

/// The `start` of a group's terms, for particles that are about to join it.
std::unique_ptr<Stretch> start_of_newcomers(Model& model, const Group& group, Group& newcomers);

}  // namespace sphagnum
