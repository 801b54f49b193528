#pragma once
#include <optional>
#include <string>

namespace sphagnum::mesh {

/// Says how a PLY file falls short of its header, if it does. VTK's reader would abort the program.
std::optional<std::string> ply_flaw(const std::string& bytes);

}  // namespace sphagnum::mesh
