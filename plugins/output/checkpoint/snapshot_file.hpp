#pragma once
// A snapshot as an HDF5 file. docs/checkpoints.md describes the format.
#include <filesystem>
#include <sphagnum/state.hpp>

namespace sphagnum {

void write_snapshot_file(const std::filesystem::path& path, const Snapshot& snapshot);
/// Nothing if it is damaged. It throws if the file cannot be opened, or is of a later format.
std::optional<Snapshot> read_snapshot_file(const std::filesystem::path& path);

}  // namespace sphagnum
