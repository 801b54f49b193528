#pragma once
#include <sphagnum/simulation.hpp>

#include "output/checkpoints.hpp"
#include "output/folder_listing.hpp"

namespace sphagnum {

/// Decides whether a run may have its output folder, and what becomes of the files that are there. Nothing in
/// the folder changes before the run first writes, so a simulation that is only read leaves it as it was.
class RunFolder {
 public:
  /// The options' paths are absolute.
  RunFolder(Context& context, const Checkpoints& checkpoints, const SimulationOptions& options,
            const std::filesystem::path& scene);

  /// Lets stages add files. `record` is the scene's; see `record_of`.
  void open(const std::string& record);
  /// Whether it holds this very scene, run to its end. If so, it warns of files that are missing.
  bool holds_finished_run() const;
  /// The run goes on from the context's state, which came from `checkpoint` if that is not empty.
  /// `record` is that of the scene which gave the state.
  void note_restored(const std::filesystem::path& checkpoint, const std::string& record);
  bool is_from_own_checkpoint() const { return !checkpoint_.empty() && checkpoints_.is_own(checkpoint_); }
  /// Takes the folder over, unless that is done. It makes no collective call.
  void take();
  /// Once the first rank has taken it, refuses a folder that this rank does not share with it.
  void refuse_unshared() const;

 private:
  void refuse_other_scene(const FolderListing& earlier) const;
  void refuse_unfinished(const FolderListing& earlier) const;
  /// Refuses someone else's file under a name that the run has claimed.
  void refuse_strangers(const FolderListing& earlier) const;
  /// Whether the restored state belongs to the earlier run, so that it goes on with that run's files.
  bool goes_on_with(const FolderListing& earlier) const;
  /// Whether going on would drop or relabel results of a finished run.
  bool undoes(const FolderListing& earlier) const;
  /// Refuses to drop the run that the checkpoint comes from.
  void refuse_checkpoint_in_previous() const;
  void warn(const std::string& message) const;

  Context& context_;
  const Checkpoints& checkpoints_;
  const SimulationOptions& options_;
  std::filesystem::path folder_;
  /// As in a FolderListing.
  std::string scene_;
  std::string digest_;
  std::string physics_;
  /// Of the restored state: its file, if it had one, and the hash of its scene's physics.
  std::filesystem::path checkpoint_;
  std::string restored_physics_;
};

}  // namespace sphagnum
