#pragma once
#include <sphagnum/formula.hpp>
#include <sphagnum/source.hpp>

namespace sphagnum {

/// A scene or plugin without the marks of its editor: no byte-order mark, '\n' at each line's end, and plain
/// spaces. Lines and columns stay as the editor shows them.
std::string plain_text(Source file);

/// Refuses a name that could not stand in the output folder, in XML or in JSON. `what` is such as "a group".
/// The last `ending_bytes` were added to what the user wrote, and do not count towards the limit.
void check_file_name(const Text& name, std::string_view what, std::size_t ending_bytes = 0);

}  // namespace sphagnum
