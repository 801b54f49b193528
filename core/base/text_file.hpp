#pragma once
#include <sphagnum/formula.hpp>
#include <sphagnum/internal/plain_text.hpp>

namespace sphagnum {

/// Refuses a name that could not stand in the output folder, in XML or in JSON. `what` is such as "a group".
/// The last `ending_bytes` were added to what the user wrote, and do not count towards the limit.
void check_file_name(const Text& name, std::string_view what, std::size_t ending_bytes = 0);

}  // namespace sphagnum
