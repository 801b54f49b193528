#pragma once
#include "record.hpp"

namespace sphagnum::regression {

/// The frames that a .pvd lists, through VTK's own readers.
std::vector<Frame> read_series(const std::filesystem::path& path);
/// Writes a .vtp with a vertex for each row.
void write_points(const std::filesystem::path& path, const Frame& frame);

}  // namespace sphagnum::regression
