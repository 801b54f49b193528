#include "unit_scope.hpp"

#include <fmt/format.h>

#include <cmath>
#include <set>
#include <utility>

#include "program/program.hpp"
#include "program/term_uses.hpp"

namespace sphagnum {
namespace {

using formula::Expression;
using Sort = Quantity::Sort;

bool is_plain(const Quantity& quantity) { return quantity.sort <= Sort::number; }

Quantity plain_number(std::optional<double> value) {
  const bool is_guard = value && (std::abs(*value) <= 1.0001e-6 || std::abs(*value) >= 1e9);
  return {{}, is_guard ? Sort::guard : Sort::number, value};
}

/// It fits anywhere, and makes whatever it multiplies do so too.
const Quantity& anything() {
  static const Quantity zero = plain_number(0);
  return zero;
}

/// Of an operator between two values that are known.
std::optional<double> folded(const std::string& symbol, const Quantity& left, const Quantity& right) {
  if (!left.value || !right.value) return {};
  const std::string text = fmt::format("a {} b", symbol);
  return Formula({text}, {{{"a", *left.value}, {"b", *right.value}}}).evaluate()[0];
}

Quantity product_of(const Quantity& left, const Quantity& right, int power) {
  if (left.value == 0.0 || right.value == 0.0) return anything();
  if (is_plain(left) && is_plain(right)) {
    const std::optional<double> value = folded(power > 0 ? "*" : "/", left, right);
    return value ? plain_number(value) : Quantity{{}, std::min(left.sort, right.sort)};
  }
  Quantity product{left.unit * right.unit.to_the(power)};
  // A number may be there to turn millimetres into metres.
  if ((is_plain(left) || is_plain(right)) && product.unit.size != 1.0) product.unit.size.reset();
  return product;
}

bool is_among(const std::string& word, const std::set<std::string_view>& words) {
  return words.contains(word);
}

std::string joint_name(const Expression& joint) {
  return joint.form == Expression::Form::call ? joint.word + "()" : "'" + joint.word + "'";
}

}  // namespace

std::optional<std::pair<PhysicalUnit, PhysicalUnit>> state_function_units(const std::string& name) {
  const PhysicalUnit density = PhysicalUnit::of(1, -3, 0);
  const PhysicalUnit pressure = PhysicalUnit::of(1, -1, -2);
  if (name == "pressure_of") return std::pair(density, pressure);
  if (name == "density_of") return std::pair(pressure, density);
  return name == "energy_of" ? std::optional(std::pair(density, pressure / density)) : std::nullopt;
}

std::string UnitScope::text_of(const PhysicalUnit& unit) const {
  const PhysicalUnit known = equations_.resolved(unit);
  return known.text() + (known.unknowns.empty() ? "" : " times a unit that is not declared");
}

void UnitScope::expect(const Quantity& given, const PhysicalUnit& wanted, const std::string& what,
                       const Location& where) {
  if (is_plain(given) || equations_.equate(given.unit, wanted)) return;
  throw UnitMismatch{
      where, fmt::format("{} is in {}, but this is in {}", what, text_of(wanted), text_of(given.unit))};
}

void UnitScope::expect_pure(const Expression& call, const Quantity& argument) {
  if (equations_.equate(argument.unit, {})) return;
  throw UnitMismatch{call.where, fmt::format("{} takes a pure number, in 1, but this is in {}",
                                             joint_name(call), text_of(argument.unit))};
}

Quantity UnitScope::joined(const Expression& joint, const Quantities& parts) {
  Quantity result = *std::ranges::max_element(parts, {}, &Quantity::sort);
  result.value.reset();
  for (const Quantity& part : parts) {
    if (part.sort == Sort::guard || (part.sort == Sort::number && result.sort == Sort::reading) ||
        equations_.equate(part.unit, result.unit))
      continue;
    const bool is_first = &part == parts.data();
    throw UnitMismatch{joint.where, fmt::format("{} joins a value in {} with one in {}", joint_name(joint),
                                                text_of(is_first ? part.unit : result.unit),
                                                text_of(is_first ? result.unit : part.unit))};
  }
  return result;
}

Quantity UnitScope::power(const Expression& joint, const Quantity& base, const Quantity& exponent) {
  if (!equations_.equate(exponent.unit, {}))
    throw UnitMismatch{joint.where,
                       "an exponent is a pure number, in 1, but this is in " + text_of(exponent.unit)};
  if (is_plain(base)) return is_plain(exponent) ? plain_number(folded("^", base, exponent)) : Quantity{};
  if (exponent.value) return {base.unit.to_the(*exponent.value)};
  // The unit of a power law's factor depends on its index.
  return equations_.resolved(base.unit).has_no_dimension() ? Quantity{} : anything();
}

Quantity UnitScope::of_operation(const Expression& operation) {
  const std::string& symbol = operation.word;
  Quantity first = of(operation.operands[0]);
  if (symbol == "!")
    return {{}, Sort::number, first.value ? std::optional<double>(*first.value == 0) : std::nullopt};
  if (operation.operands.size() == 1) {
    if (first.value && symbol == "-") first.value = -*first.value;
    return first;
  }
  if (symbol == "?") {
    // The branch for another number of dimensions has other units.
    if (first.value && uses_name(operation.operands[0], "dimensions"))
      return of(operation.operands[*first.value != 0 ? 1 : 2]);
    return joined(operation, {of(operation.operands[1]), of(operation.operands[2])});
  }
  const Quantity second = of(operation.operands[1]);
  if (symbol == "*" || symbol == "/") return product_of(first, second, symbol == "*" ? 1 : -1);
  if (symbol == "^") return power(operation, first, second);
  const std::optional<double> value = folded(symbol, first, second);
  if (symbol == "&&" || symbol == "||") return {{}, Sort::number, value};
  const Quantity both = joined(operation, {first, second});
  if (symbol != "+" && symbol != "-") return {{}, Sort::number, value};
  return value ? plain_number(value) : both;
}

Quantity UnitScope::of_body(const Text& body, std::map<std::string, Quantity> arguments) {
  // The compiler refuses deeper calls, but not in a branch that it never takes.
  if (depth_ >= 8) return anything();
  UnitScope inner(model_, term_, dimensions_, equations_);
  inner.depth_ = depth_ + 1;
  inner.unfinished = unfinished;
  inner.values = std::move(arguments);
  return inner.of(formula::parse_expression(body));
}

Quantity UnitScope::call(const Term::Function& function, const Quantities& arguments) {
  std::map<std::string, Quantity> named;
  for (std::size_t k = 0; k < std::min(arguments.size(), function.arguments.size()); ++k)
    named[function.arguments[k]] = arguments[k];
  return of_body(function.formula, std::move(named));
}

std::optional<Quantity> UnitScope::of_given_function(const Expression& call, const Quantities& arguments) {
  const auto expect_all = [&](const PhysicalUnit& unit) {
    for (const Quantity& argument : arguments)
      expect(argument, unit, "an argument of " + joint_name(call), call.where);
  };
  if (const auto units = state_function_units(call.word)) {
    expect_all(units->first);
    return Quantity{units->second};
  }
  if (call.word == "kernel" || call.word == "kernel_slope") {
    expect_all(PhysicalUnit::of(0, 1, 0));
    return Quantity{PhysicalUnit::of(0, -dimensions_ - (call.word == "kernel" ? 0 : 2), 0)};
  }
  if (model_.world.constants.series.contains(call.word)) {
    expect_all(PhysicalUnit::of(0, 0, 1));
    return Quantity{declared("", "series " + call.word), Sort::reading};
  }
  // A scheme's updates may be of groups that are not its own.
  for (const Groups* groups : {&term_.groups, &model_.groups}) {
    for (const Group* group : *groups) {
      if (const Term* giver = model_.giver_of_function(*group, call.word))
        return UnitScope(model_, *giver, dimensions_, equations_)
            .call(*find_function(*giver, call.word), arguments);
    }
  }
  return {};
}

Quantity UnitScope::of_call(const Expression& call) {
  Quantities arguments;
  for (const Expression& operand : call.operands) arguments.push_back(of(operand));
  const std::string& name = call.word;
  if (const Term::Function* function = find_function(term_, name)) return this->call(*function, arguments);
  if (std::optional<Quantity> given = of_given_function(call, arguments)) return *given;
  if (arguments.empty() || name == "sign" || name == "normalize") return {{}, Sort::number};
  const Quantity& first = arguments[0];
  const std::map<std::string, double> powers{{"sqrt", 0.5},
                                             {"cbrt", 1.0 / 3},
                                             {"inverse", -1},
                                             {"pseudo_inverse", -1},
                                             {"determinant", dimensions_}};
  if (powers.contains(name)) return power(call, first, plain_number(powers.at(name)));
  if (name == "pow") return power(call, first, arguments.back());
  if (name == "gradient") return {first.unit / PhysicalUnit::of(0, 1, 0)};
  if (is_among(name, {"dot", "cross", "outer"})) return product_of(first, arguments.back(), 1);
  if (is_among(name, {"eigenvectors", "left_singular_vectors", "right_singular_vectors", "polar_rotation"}))
    return {};
  if (is_among(name, {"radians", "degrees"}))
    return {{first.unit.powers, first.unit.unknowns, std::nullopt}, first.sort};
  if (name == "mix" && arguments.size() == 3) {
    expect_pure(call, arguments[2]);
    return joined(call, {first, arguments[1]});
  }
  if (is_among(name, {"step", "smoothstep", "atan2"})) {
    joined(call, arguments);
    return {{}, name == "step" ? Sort::number : Sort::computed};
  }
  if (is_among(name,
               {"abs", "min", "max", "sum", "mean", "clamp", "mod", "hypot", "vector", "matrix", "length",
                "trace", "transpose", "diagonal", "eigenvalues", "singular_values", "polar_stretch"}))
    return joined(call, arguments);
  const bool rounds = is_among(name, {"floor", "ceil", "round", "trunc"});
  if (rounds && first.sort == Sort::reading) return first;
  expect_pure(call, first);
  return {{}, rounds || is_plain(first) ? Sort::number : Sort::computed};
}

Quantity UnitScope::of(const Expression& expression) {
  switch (expression.form) {
    case Expression::Form::integer:
    case Expression::Form::real: return plain_number(expression.number);
    case Expression::Form::name: return of_name(expression.word);
    case Expression::Form::call: return of_call(expression);
    case Expression::Form::operation: return of_operation(expression);
    default: break;
  }
  const Expression& owner = expression.operands[0];
  const bool is_particle = owner.form == Expression::Form::name && is_among(owner.word, {"i", "j", "pair"}) &&
                           !values.contains(owner.word) && (owner.word != "pair" || keys_of(term_).is_frozen);
  return is_particle ? of_member(owner.word, expression.word) : of(owner);
}

void UnitScope::check(const formula::Statement& statement) {
  if (statement.action != formula::Statement::Action::let) {
    const Quantity value = of(statement.value);
    if (statement.action == formula::Statement::Action::assign && finishes_sums)
      unfinished->erase(statement.target);
    const Quantity target = of_member(statement.is_of_pair ? "pair" : "i", statement.target);
    return expect(value, target.unit, fmt::format("'{}'", statement.target), statement.where);
  }
  if (statement.target == end_of_scope().target) return values.clear();
  try {
    values[statement.target] = of(statement.value);
  } catch (const UnitMismatch&) {
    values[statement.target] = anything();
    throw;
  }
}

}  // namespace sphagnum
