#pragma once
#include <sphagnum/output_folder.hpp>
#include <variant>

#include "program/model.hpp"

namespace sphagnum {

constexpr const char* checkpoint_folder = "checkpoints";

/// All checkpoints in an output folder, with their pieces, as paths from there.
std::set<std::string> checkpoint_files(const std::filesystem::path& output_folder);

/// The checkpoint files in a run's output folder.
class Checkpoints {
 public:
  struct Found {
    std::filesystem::path path;
    Snapshot snapshot;
  };

  /// As in a Registry.
  struct Format {
    std::function<void(const std::filesystem::path&, const Snapshot&)> write;
    std::function<std::optional<Snapshot>(const std::filesystem::path&)> read;
  };

  /// Claims their folder.
  Checkpoints(const Model& model, OutputFolder& output, Format format,
              const std::filesystem::path& output_folder, const Location& scene);

  /// The newest whole checkpoint, with a warning for each damaged one. `named` is a file or a folder; if it
  /// is empty, the run's own are meant, and there may be none.
  std::optional<Found> find(const std::filesystem::path& named) const;
  bool is_own(const std::filesystem::path& checkpoint) const;
  /// Whether there is one from after the start. Only the first rank is told.
  bool hold_progress() const;

  /// Writes one whole or not at all, after all output that it refers to, and keeps the last two.
  void write(const Snapshot& snapshot) const;
  void remove_after(std::int64_t step) const;

 private:
  /// This rank's share, or else what is wrong, such as "is damaged".
  std::variant<Snapshot, std::string> read(const std::filesystem::path& path) const;
  void write_or_remove(const std::filesystem::path& path, const Snapshot& snapshot) const;

  const Model& model_;
  OutputFolder& output_;
  Format format_;
  std::filesystem::path folder_;
};

}  // namespace sphagnum
