#pragma once
#include "geometry.hpp"

namespace sphagnum::mesh {

struct MeshFile {
  /// It has triangles, and its vertices are finite.
  Surface surface;
  /// Whether the coordinates were read in single precision.
  bool is_single = false;
};

/// Reads STL, OBJ, PLY, VTK, VTP or VTU, by the file's ending. Errors blame `named_at`.
MeshFile read_mesh(const std::filesystem::path& path, const Location& named_at);

}  // namespace sphagnum::mesh
