#pragma once
#include <sphagnum/formula.hpp>

namespace sphagnum::formula {

struct Token {
  enum class Kind { number, name, symbol, line_end, end };
  Kind kind;
  std::string_view text;
  std::size_t offset;
};

/// The tokens of `text`, closed by one of the kind `end`. Comments run from `#` to the end of the line. A
/// line goes on while a bracket is open, and where an operator ends it or starts the next.
std::vector<Token> tokenize(const Text& text);

}  // namespace sphagnum::formula
