#include "run_folder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "adapters/internals.hpp"
#include "base/hash.hpp"
#include "output/previous_folder.hpp"
#include "report.hpp"
#include "scene/scene_record.hpp"

namespace sphagnum {

namespace {

namespace fs = std::filesystem;

std::string digest_of(const std::string& text) { return fmt::format("{:016x}", hash_of(text)); }

}  // namespace

RunFolder::RunFolder(Context& context, const Checkpoints& checkpoints, const SimulationOptions& options,
                     const fs::path& scene)
    : context_(context), checkpoints_(checkpoints), options_(options), folder_(options.output_folder) {
  context.output.claim(report_name, {scene.string()});
  if (folder_.empty()) return;
  std::error_code failure;
  scene_ = fs::proximate(fs::absolute(scene), folder_, failure).string();
  if (failure) fail_to_use(folder_, failure);
}

void RunFolder::open(const std::string& record) {
  digest_ = digest_of(record);
  physics_ = digest_of(physics_in(record, context_.internals().registry));
  if (!folder_.empty()) context_.output.open(folder_, [this] { take(); });
}

bool RunFolder::holds_finished_run() const {
  if (context_.ranks.index() > 0 || folder_.empty()) return false;
  const FolderListing earlier = LockedListing::read(folder_);
  if (!earlier.is_finished || earlier.digest != digest_ || read_report(folder_).status != "done")
    return false;
  if (const std::set<std::string> absent = absent_from(folder_, earlier.files); !absent.empty())
    warn(describe_absent(folder_, absent) + "; to make them again, run without --resume");
  return true;
}

void RunFolder::note_restored(const fs::path& checkpoint, const std::string& record) {
  // A host's own snapshot descends from the checkpoint that it has resumed.
  if (checkpoint.empty() && !checkpoint_.empty()) return;
  checkpoint_ = checkpoint;
  restored_physics_ = digest_of(physics_in(record, context_.internals().registry));
}

void RunFolder::take() try {
  OutputFolder& output = context_.output;
  if (!output.is_open() || output.has_begun()) return;
  if (context_.ranks.index() > 0) {
    output.begin(nullptr, {});
    return;
  }
  if (fs::exists(folder_) && !fs::is_directory(folder_))
    throw InputError({folder_.string()}, "this is a file, not a folder; choose a folder with --out");
  // A refusal must leave no new list behind.
  std::unique_ptr<LockedListing> list =
      LockedListing::is_in(folder_) ? std::make_unique<LockedListing>(folder_) : nullptr;
  FolderListing earlier = LockedListing::read(folder_);
  if (!options_.overwrite) {
    // A run's own checkpoint has shown that the scene is the same, whatever its file is called now.
    if (!is_from_own_checkpoint()) refuse_other_scene(earlier);
    if (!options_.resume && !output.continues()) refuse_unfinished(earlier);
    refuse_strangers(earlier);
    if (is_from_own_checkpoint()) output.refuse_edited();
  }
  if (!list) list = std::make_unique<LockedListing>(folder_);
  const bool goes_on = goes_on_with(earlier);
  if (!options_.overwrite && read_report(folder_).status != checked_status && (!goes_on || undoes(earlier))) {
    if (!earlier.files.empty()) refuse_checkpoint_in_previous();
    warn(keep_as_previous(folder_, *list, earlier, goes_on));
  }
  // They go first: one that outlived its output would be resumed without it.
  checkpoints_.remove_after(goes_on ? context_.steps : -1);
  if (!goes_on) {
    for (const std::string& name : std::exchange(earlier.files, {})) remove_listed(folder_, name);
  }
  earlier.scene = scene_;
  earlier.digest = digest_;
  earlier.physics = physics_;
  // The report is written anew, and need not be there.
  if (!fs::exists(folder_ / report_name)) earlier.files.erase(report_name);
  for (const std::string& notice : output.begin(std::move(list), earlier)) warn(notice);
} catch (const fs::filesystem_error& error) {
  fail_to_use(folder_, error.code());
}

bool RunFolder::goes_on_with(const FolderListing& earlier) const {
  if (!context_.output.continues()) return false;
  if (is_from_own_checkpoint()) return true;
  // A copy of one of its checkpoints, or a host's snapshot.
  return (earlier.physics.empty() || earlier.physics == restored_physics_) && !context_.output.edited_file();
}

bool RunFolder::undoes(const FolderListing& earlier) const {
  const bool relabels = context_.time >= context_.world.end_time && restored_physics_ != physics_;
  return earlier.is_finished && (relabels || read_report(folder_).steps != context_.steps);
}

void RunFolder::refuse_checkpoint_in_previous() const {
  const fs::path previous = folder_ / previous_folder;
  if (checkpoint_.empty() || !stays_inside(fs::relative(checkpoint_, previous))) return;
  throw InputError({checkpoint_.string()},
                   "resuming here would drop the run that this checkpoint belongs to; choose another folder "
                   "with --out");
}

void RunFolder::refuse_other_scene(const FolderListing& earlier) const {
  if (earlier.scene.empty() || earlier.scene == scene_) return;
  throw InputError({folder_.string()},
                   fmt::format("this folder holds the output of another scene ({}); choose "
                               "another with --out, or replace it with --overwrite",
                               (folder_ / earlier.scene).lexically_normal().string()));
}

void RunFolder::refuse_unfinished(const FolderListing& earlier) const {
  if (earlier.is_finished || earlier.is_moving || !checkpoints_.hold_progress()) return;
  throw InputError({folder_.string()},
                   "this folder holds the checkpoint of an unfinished run; go on with --resume, or start "
                   "anew with --overwrite");
}

void RunFolder::refuse_strangers(const FolderListing& earlier) const {
  for (const auto& claim : context_.output.claims()) {
    const fs::path path = folder_ / claim.first;
    const bool is_ours =
        claim.first == checkpoint_folder || (claim.first == previous_folder && LockedListing::is_in(path)) ||
        std::ranges::any_of(earlier.files,
                            [&](const fs::path& name) { return *name.begin() == claim.first; });
    if (is_ours || !fs::exists(path) || fs::is_empty(path)) continue;
    throw InputError({path.string()},
                     "this is in the way, and no run of this scene made it; choose another folder with "
                     "--out, or replace it with --overwrite");
  }
}

void RunFolder::refuse_unshared() const {
  if (context_.ranks.index() == 0 || folder_.empty()) return;
  // Over NFS, a folder that was absent a moment ago seems so until one tries to make it.
  std::error_code failure;
  fs::create_directories(folder_, failure);
  if (failure) fail_to_use(folder_, failure);
  if (LockedListing::is_in(folder_)) return;
  throw InputError(
      {folder_.string()},
      "this is not the same folder for all ranks; choose one on a shared file system with --out");
}

void RunFolder::warn(const std::string& message) const {
  if (!message.empty()) context_.log(LogLevel::warning, message);
}

fs::path folder_for_check(fs::path folder) {
  while (LockedListing::is_in(folder) && read_report(folder).status != checked_status) folder /= "check";
  return folder;
}

}  // namespace sphagnum
