#pragma once
#include <chrono>

#include "output/checkpoints.hpp"
#include "report.hpp"
#include "run_folder.hpp"

namespace sphagnum {

/// What a run itself writes to its folder, beside its stages: the report and the checkpoints.
class RunOutput {
 public:
  /// The options' paths are absolute. `statistics` is asked for each report.
  RunOutput(Context& context, const SimulationOptions& options, RunDescription& description,
            std::function<Statistics()> statistics);

  bool has_folder() const { return has_folder_; }
  void take_folder();

  /// Replaces `run.json`, once the run has its folder.
  void report(const std::string& status, const std::string& error = {});
  /// About once a second. Collective.
  bool is_report_due() const;
  void look_after_folder() const;
  /// Checks that all files are whole, writes the last report, and lets the folder go.
  void close(const std::string& status, bool is_at_end);

  /// Writes one, unless the present state has one already.
  void write_checkpoint(const std::function<Snapshot()>& take_snapshot);
  /// The state has been changed within a step's number, so its checkpoint no longer holds it.
  void note_change() { checkpoint_step_ = -1; }
  /// The state has come from `checkpoint`, or from a host if that is empty. `record` is that of its scene.
  void note_restored(const std::filesystem::path& checkpoint, const std::string& record);
  bool is_resumed() const { return is_resumed_; }

  Checkpoints checkpoints;
  RunFolder folder;

 private:
  Context& context_;
  RunDescription& description_;
  std::filesystem::path path_;
  std::function<Statistics()> statistics_;
  bool has_folder_ = false;
  bool is_resumed_ = false;
  std::int64_t checkpoint_step_ = -1;
  std::chrono::steady_clock::time_point next_report_;
};

}  // namespace sphagnum
