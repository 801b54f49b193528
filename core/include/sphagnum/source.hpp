#pragma once
#include <string_view>

namespace sphagnum {

/// A view of a text file, such as a kernel or a term. Errors in the text are reported under `name`.
struct Source {
  std::string_view name;
  std::string_view text;
};

}  // namespace sphagnum
