#include "folder_listing.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <sphagnum/output_folder.hpp>

namespace sphagnum {
namespace {

namespace fs = std::filesystem;

/// Its first line names the scene. Each further line is a file, or a mark, which starts with a slash.
constexpr const char* list_name = ".sphagnum-files";
constexpr std::string_view digest_mark = "/scene ";
constexpr std::string_view physics_mark = "/physics ";
constexpr const char* finished_mark = "/finished";
constexpr const char* moving_mark = "/moving";

fs::path list_in_new_folder(const fs::path& folder) {
  std::error_code cause;
  fs::create_directories(folder, cause);
  if (cause) fail_to_use(folder, cause);
  return folder / list_name;
}

}  // namespace

bool LockedListing::is_in(const fs::path& folder) {
  std::error_code unreadable;
  return fs::exists(folder / list_name, unreadable);
}

FolderListing LockedListing::read(const fs::path& folder) {
  FolderListing listing;
  std::ifstream lines(folder / list_name);
  std::getline(lines, listing.scene);
  for (std::string line; std::getline(lines, line);) {
    listing.is_finished = line == finished_mark;
    listing.is_moving = line == moving_mark;
    if (line.starts_with(digest_mark)) listing.digest = line.substr(digest_mark.size());
    if (line.starts_with(physics_mark)) listing.physics = line.substr(physics_mark.size());
    if (stays_inside(line)) listing.files.insert(line);
  }
  return listing;
}

LockedListing::LockedListing(const fs::path& folder) : folder_(folder), file_(list_in_new_folder(folder)) {
  if (file_.try_lock()) return;
  throw InputError({folder.string()},
                   "another run is writing to this folder; wait for it, or choose another with --out");
}

void LockedListing::replace(const FolderListing& listing) const {
  std::string text = fmt::format("{}\n{}{}\n{}{}\n", listing.scene, digest_mark, listing.digest, physics_mark,
                                 listing.physics);
  for (const std::string& name : listing.files) text += name + "\n";
  // In place, since the lock is on this very file.
  file_.write(0, text);
  file_.resize(text.size());
  if (listing.is_finished) mark_finished();
}

void LockedListing::add(const std::string& file) const { file_.write(file_.size(), file + "\n"); }
void LockedListing::mark_finished() const { add(finished_mark); }
void LockedListing::mark_moving() const { add(moving_mark); }

void LockedListing::check_place() const {
  if (file_.is_at_its_path()) return;
  throw Error(fmt::format("the output folder '{}', or its '{}', was renamed or deleted during the run",
                          folder_.string(), list_name));
}

void LockedListing::flush_to_disk() const { sphagnum::flush_to_disk(folder_ / list_name); }

bool stays_inside(const fs::path& name) {
  return !name.empty() && name.is_relative() && std::ranges::count(name, "..") == 0;
}

void remove_listed(const fs::path& folder, const std::string& name) {
  fs::remove(folder / name);
  const fs::path above = (folder / name).parent_path();
  std::error_code still_in_use;
  if (fs::path(name).has_parent_path() && !fs::is_symlink(above)) fs::remove(above, still_in_use);
}

std::set<std::string> absent_from(const fs::path& folder, const std::set<std::string>& files) {
  std::set<std::string> absent;
  for (const std::string& name : files) {
    // Only opening makes NFS ask its server, which matters for a file that another node has written.
    std::ifstream file(folder / name, std::ios::binary | std::ios::ate);
    if (!file || file.tellg() == 0) absent.insert(name);
  }
  return absent;
}

std::string describe_absent(const fs::path& folder, const std::set<std::string>& absent) {
  constexpr std::ptrdiff_t most_named = 20;
  const std::ptrdiff_t named = std::min(std::ssize(absent), most_named);
  return fmt::format(
      "{} of the run's files in '{}' {} missing or empty: {}{}", absent.size(), folder.string(),
      absent.size() == 1 ? "is" : "are", fmt::join(absent.begin(), std::next(absent.begin(), named), ", "),
      named < std::ssize(absent) ? fmt::format(", and {} more", std::ssize(absent) - named) : "");
}

void fail_to_use(const fs::path& folder, const std::error_code& cause) {
  throw Error(fmt::format("cannot use the output folder '{}': {}", folder.string(), cause.message()));
}

}  // namespace sphagnum
