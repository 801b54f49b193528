#include "run_output.hpp"

#include "adapters/internals.hpp"

namespace sphagnum {

RunOutput::RunOutput(Context& context, const SimulationOptions& options, RunDescription& description,
                     std::function<Statistics()> statistics)
    : checkpoints(model_of(context), context.output,
                  {context.internals().registry.write_snapshot, context.internals().registry.read_snapshot},
                  options.output_folder, {description.scene_file}),
      folder(context, checkpoints, options, description.scene_file),
      context_(context),
      description_(description),
      path_(options.output_folder),
      statistics_(std::move(statistics)) {}

void RunOutput::take_folder() {
  // What becomes of an earlier run's files says nothing of this run's results.
  Warnings of_run = description_.warnings;
  context_.ranks.together([&] { folder.take(); });
  description_.warnings = std::move(of_run);
  context_.ranks.together([&] { folder.refuse_unshared(); });
  // A report that is still there is that of the run which goes on.
  description_.warnings.follow(read_report(path_).warnings);
  has_folder_ = true;
}

void RunOutput::report(const std::string& status, const std::string& error) {
  if (!has_folder_) return;
  write_report(context_.output.add(report_name), context_, description_, statistics_(), status, error);
  next_report_ = std::chrono::steady_clock::now() + std::chrono::seconds(1);
}

bool RunOutput::is_report_due() const {
  // Ranks must agree on it, which is too dear for every step.
  if (!has_folder_ || (context_.ranks.is_split() && context_.steps % 16 != 0)) return false;
  return context_.ranks.any(std::chrono::steady_clock::now() >= next_report_);
}

void RunOutput::look_after_folder() const {
  for (const std::string& notice : context_.output.look_after()) context_.log(LogLevel::warning, notice);
}

void RunOutput::close(const std::string& status, bool is_at_end) {
  look_after_folder();
  context_.output.close_files();
  // The report is among the files that must be there.
  report("running");
  context_.output.check_complete();
  report(status);
  context_.output.release(is_at_end);
}

void RunOutput::write_checkpoint(const std::function<Snapshot()>& take_snapshot) {
  if (!context_.output.is_open() || checkpoint_step_ == context_.steps) return;
  context_.ranks.together([&] { look_after_folder(); });
  checkpoints.write(take_snapshot());
  checkpoint_step_ = context_.steps;
}

void RunOutput::note_restored(const std::filesystem::path& checkpoint, const std::string& record) {
  folder.note_restored(checkpoint, record);
  is_resumed_ = !checkpoint.empty();
  checkpoint_step_ = is_resumed_ && folder.is_from_own_checkpoint() ? context_.steps : -1;
}

}  // namespace sphagnum
