#include <fmt/format.h>

#include <algorithm>
#include <sphagnum/options.hpp>
#include <sphagnum/output_folder.hpp>
#include <sstream>

#include "text_file.hpp"

namespace sphagnum {
namespace {

namespace fs = std::filesystem;

/// Its first line names the scene, and each further line a file.
constexpr const char* list_name = ".sphagnum-files";

bool stays_inside(const fs::path& name) {
  return !name.empty() && name.is_relative() && std::ranges::count(name, "..") == 0;
}

/// Relative to the folder, so that a project can be moved together with its output.
std::string identity_of(const std::string& scene, const fs::path& folder) {
  return fs::proximate(fs::absolute(scene), fs::absolute(folder)).string();
}

}  // namespace

void write_checked(std::ofstream& file, std::string_view text, const fs::path& path) {
  if (file << text << std::flush) return;
  throw Error(fmt::format("cannot write '{}': {}", path.string(), std::generic_category().message(errno)));
}

void OutputFolder::claim(const std::string& name, const Location& where) {
  if (!stays_inside(name))
    throw InputError(where, fmt::format("'{}' would lie outside the output folder", name));
  check_file_name({name, where}, "an output");
  const auto [first, is_new] = claims_.emplace(name, where);
  if (is_new) return;
  throw InputError(
      where,
      fmt::format("'{}' is already written by the stage at {}; give this one another name or other groups",
                  name, first->second.text()));
}

void OutputFolder::open(const fs::path& folder, const std::string& scene, bool overwrite) try {
  const std::string identity = identity_of(scene, folder);
  std::vector<fs::path> earlier;
  if (fs::exists(folder / list_name)) {
    std::istringstream lines(read_file(folder / list_name));
    std::string line;
    if (std::getline(lines, line) && line != identity && !overwrite) {
      throw InputError({folder.string()},
                       fmt::format("this folder holds the output of another scene ({}); choose "
                                   "another with --out, or replace it with --overwrite",
                                   (folder / line).lexically_normal().string()));
    }
    while (std::getline(lines, line)) {
      if (stays_inside(line)) earlier.emplace_back(line);
    }
  }
  for (const auto& claim : claims_) {
    const bool is_ours =
        std::ranges::any_of(earlier, [&](const fs::path& name) { return *name.begin() == claim.first; });
    const fs::path path = folder / claim.first;
    if (overwrite || is_ours || !fs::exists(path) || fs::is_empty(path)) continue;
    throw InputError({path.string()},
                     "this is in the way, and no run of this scene made it; choose another folder with "
                     "--out, or replace it with --overwrite");
  }
  for (const fs::path& name : earlier) {
    fs::remove(folder / name);
    // A folder goes with its last file.
    std::error_code still_in_use;
    if (name.has_parent_path()) fs::remove(folder / name.parent_path(), still_in_use);
  }
  fs::create_directories(folder);
  list_.open(folder / list_name);
  write_checked(list_, identity + "\n", folder / list_name);
  folder_ = folder;
} catch (const fs::filesystem_error& error) {
  throw Error(fmt::format("cannot use the output folder '{}': {}", folder.string(), error.code().message()));
}

fs::path OutputFolder::add(const std::string& name) {
  if (!stays_inside(name) || !claims_.contains(fs::path(name).begin()->string())) {
    throw Error(fmt::format("a stage wants to write '{}', which it has not claimed", name));
  }
  write_checked(list_, name + "\n", folder_ / list_name);
  fs::path path = folder_ / name;
  std::error_code error;
  fs::create_directories(path.parent_path(), error);
  if (error)
    throw Error(fmt::format("cannot make the folder '{}': {}", path.parent_path().string(), error.message()));
  return path;
}

Table::Table(const fs::path& path, const std::vector<std::string>& columns) : path_(path), file_(path) {
  write_checked(file_, fmt::format("time,{}\n", fmt::join(columns, ",")), path_);
}

void Table::add_row(double time, std::span<const double> values) {
  write_checked(file_, fmt::format("{},{}\n", time, fmt::join(values, ",")), path_);
}

}  // namespace sphagnum
