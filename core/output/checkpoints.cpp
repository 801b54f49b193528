#include "checkpoints.hpp"

#include <fmt/format.h>

#include <charconv>
#include <utility>

#include "parallel/pieces.hpp"

namespace sphagnum {
namespace {

constexpr std::string_view checkpoint_stem = "step_";
constexpr const char* unfinished_checkpoint = "unfinished.part";

std::string checkpoint_name(std::int64_t step) { return fmt::format("{}{:09}.h5", checkpoint_stem, step); }

/// The first rank's piece has the checkpoint's own name, and is written last.
std::filesystem::path piece_path(std::filesystem::path checkpoint, std::size_t rank) {
  return rank == 0 ? checkpoint : checkpoint.replace_extension(fmt::format(".rank{}.h5", rank));
}

/// The checkpoint of which `path` is a further piece, or else `path` itself.
std::filesystem::path whole_of(const std::filesystem::path& path) {
  const std::filesystem::path stem = path.stem();
  const bool is_piece =
      stem.string().starts_with(checkpoint_stem) && stem.extension().string().starts_with(".rank");
  return is_piece ? path.parent_path() / stem.stem().concat(".h5") : path;
}

/// By their step, the newest first.
std::map<std::int64_t, std::filesystem::path, std::greater<>> checkpoints_in(
    const std::filesystem::path& folder) {
  std::map<std::int64_t, std::filesystem::path, std::greater<>> found;
  if (!std::filesystem::is_directory(folder)) return found;
  for (const std::filesystem::path& path : std::filesystem::directory_iterator(folder)) {
    const std::string name = path.filename().string();
    std::int64_t step = 0;
    if (name.starts_with(checkpoint_stem))
      std::from_chars(name.data() + checkpoint_stem.size(), name.data() + name.size(), step);
    if (name == checkpoint_name(step)) found[step] = path;
  }
  return found;
}

}  // namespace

std::set<std::string> checkpoint_files(const std::filesystem::path& output_folder) {
  std::set<std::string> names;
  std::error_code has_none;
  for (const std::filesystem::path& path :
       std::filesystem::directory_iterator(output_folder / checkpoint_folder, has_none)) {
    if (path.filename().string().starts_with(checkpoint_stem) && path.extension() == ".h5")
      names.insert(checkpoint_folder / path.filename());
  }
  return names;
}

Checkpoints::Checkpoints(const Model& model, OutputFolder& output, Format format,
                         const std::filesystem::path& output_folder, const Location& scene)
    : model_(model),
      output_(output),
      format_(std::move(format)),
      folder_(output_folder.empty() ? output_folder : output_folder / checkpoint_folder) {
  output.claim(checkpoint_folder, scene);
}

std::variant<Snapshot, std::string> Checkpoints::read(const std::filesystem::path& path) const {
  const Ranks& ranks = model_.ranks;
  std::optional<Snapshot> first = ranks.index() == 0 ? format_.read(path) : std::nullopt;
  std::string fault = "is damaged";
  const std::size_t count = ranks.sum(first ? piece_count(*first) : 0);
  if (count == 0) return fault;
  const std::uint64_t kinship = ranks.join(std::vector{first ? kinship_of(*first) : 0})[0];
  std::optional<Snapshot> share =
      share_of_pieces(ranks, count, [&](std::size_t index) -> std::optional<Snapshot> {
        if (index == 0 && first) return std::exchange(first, {});
        const std::filesystem::path file = piece_path(path, index);
        if (!std::filesystem::exists(file)) {
          fault = fmt::format("lacks its piece '{}'", file.filename().string());
          return {};
        }
        std::optional<Snapshot> piece = format_.read(file);
        if (!piece || kinship_of(*piece) == kinship) return piece;
        fault = fmt::format("has a piece from another run, '{}'", file.filename().string());
        return {};
      });
  fault = ranks.first(share ? "" : fault);
  if (!share || !fault.empty()) return fault;
  return std::move(*share);
}

std::optional<Checkpoints::Found> Checkpoints::find(const std::filesystem::path& named) const {
  if (!named.empty() && !std::filesystem::exists(named))
    throw InputError({named.string()}, "there is no such checkpoint; check the path");
  const bool is_file = std::filesystem::is_regular_file(named);
  if (is_file && whole_of(named) != named)
    throw InputError({named.string()}, fmt::format("this is one rank's piece of a checkpoint; name '{}'",
                                                   whole_of(named).string()));
  std::filesystem::path folder = named.empty() ? folder_
                                 : is_file     ? std::filesystem::absolute(named).parent_path()
                                               : named;
  if (!is_file && !named.empty() && std::filesystem::is_directory(named / checkpoint_folder))
    folder /= checkpoint_folder;
  std::vector<std::filesystem::path> candidates;
  if (is_file) candidates.push_back(named);
  bool is_older = !is_file;
  for (const auto& [step, path] : checkpoints_in(folder)) {
    if (is_older) candidates.push_back(path);
    is_older = is_older || path.filename() == named.filename();
  }
  for (const std::filesystem::path& path : candidates) {
    std::variant<Snapshot, std::string> result = read(path);
    if (Snapshot* snapshot = std::get_if<Snapshot>(&result)) return Found{path, std::move(*snapshot)};
    model_.log(LogLevel::warning,
               fmt::format("the checkpoint '{}' {}{}", path.string(), std::get<std::string>(result),
                           path != candidates.back() ? "; falling back to the one before it"
                           : named.empty() ? ", and there is none before it; starting from the beginning"
                                           : ""));
  }
  if (named.empty()) return {};
  throw InputError({named.string()}, is_file ? "this is no whole checkpoint, and there is none before it"
                                             : "this folder holds no whole checkpoint");
}

bool Checkpoints::is_own(const std::filesystem::path& checkpoint) const {
  std::error_code has_no_folder;
  return std::filesystem::equivalent(std::filesystem::absolute(checkpoint).parent_path(), folder_,
                                     has_no_folder);
}

bool Checkpoints::hold_progress() const {
  const auto all = checkpoints_in(folder_);
  return model_.ranks.index() == 0 && !all.empty() && all.begin()->first > 0;
}

void Checkpoints::write_or_remove(const std::filesystem::path& path, const Snapshot& snapshot) const {
  try {
    format_.write(path, snapshot);
    flush_to_disk(path);
  } catch (const Error&) {
    std::filesystem::remove(path);
    throw;
  }
}

void Checkpoints::write(const Snapshot& snapshot) const {
  const std::filesystem::path path = folder_ / checkpoint_name(model_.steps);
  const Ranks& ranks = model_.ranks;
  ranks.together([&] {
    if (ranks.index() > 0) return;
    std::filesystem::create_directories(folder_);
    // An earlier one of this step must not pass for whole while its pieces are replaced.
    if (ranks.is_split()) std::filesystem::remove(path);
  });
  ranks.together([&] {
    output_.flush_to_disk();
    if (ranks.index() == 0) return;
    write_or_remove(piece_path(path, ranks.index()), snapshot);
  });
  if (ranks.index() > 0) return;
  write_or_remove(folder_ / unfinished_checkpoint, snapshot);
  std::filesystem::rename(folder_ / unfinished_checkpoint, path);
  flush_to_disk(folder_);
  remove_after(model_.steps);
}

void Checkpoints::remove_after(std::int64_t step) const {
  if (model_.ranks.index() > 0 || !std::filesystem::is_directory(folder_)) return;
  std::filesystem::remove(folder_ / unfinished_checkpoint);
  int kept = 0;
  for (const auto& [its_step, path] : checkpoints_in(folder_)) {
    if (its_step > step || ++kept > 2) std::filesystem::remove(path);
  }
  for (const std::filesystem::path& path : std::filesystem::directory_iterator(folder_)) {
    if (whole_of(path) != path && !std::filesystem::exists(whole_of(path))) std::filesystem::remove(path);
  }
  std::error_code still_in_use;
  std::filesystem::remove(folder_, still_in_use);
}

}  // namespace sphagnum
