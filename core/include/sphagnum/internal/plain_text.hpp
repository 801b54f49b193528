#pragma once
#include <sphagnum/source.hpp>
#include <string>

namespace sphagnum {

/// A text file without the marks of its editor: no byte-order mark, '\n' at each line's end, and plain
/// spaces. Lines and columns stay as the editor shows them.
std::string plain_text(Source file);

}  // namespace sphagnum
