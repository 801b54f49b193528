#include "previous_folder.hpp"

#include <fmt/format.h>

#include "checkpoints.hpp"
#include "earlier_report.hpp"

namespace sphagnum {
namespace {

namespace fs = std::filesystem;

/// Within `previous`.
constexpr const char* unfinished_folder = "unfinished";

std::set<std::string> files_of_run(const fs::path& folder, const FolderListing& listing) {
  std::set<std::string> names = listing.files;
  names.merge(checkpoint_files(folder));
  std::erase_if(names, [&](const std::string& name) { return !fs::exists(folder / name); });
  return names;
}

void drop_run(const fs::path& folder) {
  for (const std::string& name : files_of_run(folder, LockedListing::read(folder)))
    remove_listed(folder, name);
}

/// A run that failed or was killed must not displace one that was done.
fs::path destination_for(const fs::path& folder) {
  const fs::path previous = folder / previous_folder;
  const bool is_lesser = read_report(folder).status != "done" && read_report(previous).status == "done";
  return is_lesser ? previous / unfinished_folder : previous;
}

void refuse_collisions(const fs::path& destination, const std::set<std::string>& names) {
  const std::set<std::string> dropped = files_of_run(destination, LockedListing::read(destination));
  for (const std::string& name : names) {
    if (!fs::exists(destination / name) || dropped.contains(name)) continue;
    throw InputError({(destination / name).string()},
                     "the earlier run's file of this name would be moved here, but no run made this one; "
                     "move it away, or discard the earlier run with --overwrite");
  }
}

void transfer(const fs::path& folder, const fs::path& destination, const std::string& name, bool copies) {
  fs::create_directories((destination / name).parent_path());
  std::error_code failure;
  // Frames and checkpoints never change, so a second name is as good as a copy. Tables and series do.
  const bool never_changes = name.ends_with(".vtp") || name.ends_with(".vti") || name.ends_with(".h5");
  if (copies && never_changes) fs::create_hard_link(folder / name, destination / name, failure);
  if (!copies) fs::rename(folder / name, destination / name, failure);
  // Neither works from one file system to another.
  if (failure || (copies && !never_changes))
    fs::copy_file(folder / name, destination / name, fs::copy_options::overwrite_existing);
  if (!copies) remove_listed(folder, name);
}

}  // namespace

std::string keep_as_previous(const fs::path& folder, const LockedListing& list, const FolderListing& earlier,
                             bool copies) {
  std::set<std::string> names = files_of_run(folder, earlier);
  if (names.empty()) return {};
  const fs::path destination = destination_for(folder);
  // If a move was cut short, what the destination holds is a part of this very run.
  if (!earlier.is_moving) refuse_collisions(destination, names);
  const LockedListing destination_list(destination);
  if (!earlier.is_moving) {
    drop_run(destination);
    drop_run(destination / unfinished_folder);
    FolderListing moved = earlier;
    moved.scene = fs::proximate(folder / earlier.scene, destination).string();
    destination_list.replace(moved);
    if (!copies) list.mark_moving();
  }
  // The report goes last, since it decides the destination.
  const bool has_report = names.erase(report_name) > 0;
  for (const std::string& name : names) transfer(folder, destination, name, copies);
  if (has_report) transfer(folder, destination, report_name, copies);
  return fmt::format(
      "{} the earlier run's files to '{}/', which drops what that held; --overwrite skips this",
      copies ? "copied" : "moved", destination.string());
}

}  // namespace sphagnum
