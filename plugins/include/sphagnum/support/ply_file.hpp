#pragma once
// Stanford's PLY format, as text or binary. VTK's reader keeps only a few properties, in single precision; it
// cuts numbers off at a decimal comma, and aborts the program if a file is cut short.
#include <sphagnum/support/table_file.hpp>

namespace sphagnum {

struct PlyFile {
  /// A column for each property of the vertices that is one number, and the comments as remarks.
  TableFile vertices;
  /// The names of their other properties, which are lists.
  std::vector<std::string> lists;
  /// Set if the file holds more than its header declares.
  std::optional<InputError> surplus;
};

/// Checks all elements against the header, and keeps the vertices. Errors name the file's line if it is text.
PlyFile read_ply_file(Source file);

}  // namespace sphagnum
