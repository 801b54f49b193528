#pragma once
#include <fmt/format.h>

#include <cstdio>

namespace sphagnum::cli {

/// Writes at once. If the reader has gone, as `head` or a closed terminal does, the text is dropped and the
/// command goes on. Any other failure of standard output throws.
void write_to(std::FILE* stream, std::string_view text);

template <class... Values>
void say(fmt::format_string<Values...> format, Values&&... values) {
  write_to(stdout, fmt::format(format, std::forward<Values>(values)...));
}

}  // namespace sphagnum::cli
