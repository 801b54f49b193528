#include "syntax.hpp"

#include <fmt/format.h>

namespace sphagnum::formula {

std::string canonical_text(const Expression& expression) {
  if (expression.form <= Expression::Form::real) return fmt::format("{}", expression.number);
  std::string text = expression.form == Expression::Form::member ? "." + expression.word : expression.word;
  for (const Expression& operand : expression.operands) text += "(" + canonical_text(operand) + ")";
  return text;
}

bool uses_name(const Expression& expression, std::string_view name) {
  bool is_used = false;
  walk(expression, [&](const Expression& part) {
    is_used = is_used || (part.form == Expression::Form::name && part.word == name);
  });
  return is_used;
}

}  // namespace sphagnum::formula
