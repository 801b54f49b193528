#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <limits>
#include <set>
#include <sphagnum/elementwise.hpp>

#include "print.hpp"
#include "value.hpp"

namespace sphagnum {
namespace {

const Array* array_of(const Argument& argument) {
  const auto* const* array = std::get_if<const Array*>(&argument.value);
  return array != nullptr ? *array : nullptr;
}

/// What the arrays among the arguments decide.
struct Operands {
  Operands(const std::vector<Argument>& arguments, const ElementwiseOptions& options)
      : dimensions(options.dimensions) {
    std::optional<Scalar> widest_real;
    bool has_signed = false;
    for (const Argument& argument : arguments) {
      const Array* array = array_of(argument);
      if (array == nullptr) continue;
      if (longest == nullptr || longest->size() == 1) longest = array;
      if (array->size() != 1 && array->size() != longest->size()) {
        throw Error(fmt::format("elementwise: '{}' has {} rows, but an earlier array has {}", argument.name,
                                array->size(), longest->size()));
      }
      if (const int components = array->components(); components > 1)
        dimensions = components % 2 == 0 ? 2 : 3;
      std::optional<Scalar>& widest = is_real(array->scalar()) ? widest_real : widest_whole;
      widest = std::max(widest.value_or(array->scalar()), array->scalar());
      has_signed = has_signed || (!is_real(array->scalar()) && !name_of(array->scalar()).starts_with('u'));
    }
    if (longest == nullptr) throw Error("elementwise: one argument must be an array, to give the rows");
    if (dimensions != 2 && dimensions != 3)
      throw Error(fmt::format("elementwise: there are 2 or 3 dimensions, not {}", dimensions));
    real = widest_real.value_or(longest->device().info().has_double ? Scalar::float64 : Scalar::float32);
    if (options.scalar == Scalar::float64) real = Scalar::float64;
    if (widest_whole == Scalar::uint64 && !has_signed) whole = Scalar::uint64;
  }

  const Array* longest = nullptr;
  int dimensions;
  std::optional<Scalar> widest_whole;
  /// The types in which the kernel computes.
  Scalar real = Scalar::float32;
  Scalar whole = Scalar::int64;
};

/// Builds the kernel and its arguments. They have names of its own, so no user's text reaches the source.
class RowKernel {
 public:
  explicit RowKernel(const Operands& operands)
      : operands_(operands),
        scope_(graph_, operands.dimensions,
               operands.real == Scalar::float32 ? std::numeric_limits<float>::epsilon()
                                                : std::numeric_limits<double>::epsilon()) {
    scope_.values["index"] = input(formula::Kind::integer, "row");
  }

  void add(const Argument& argument) {
    if (!is_identifier(argument.name) || !given_.insert(argument.name).second) {
      throw Error(
          fmt::format("elementwise: '{}' cannot name an argument; give each a name of its own that "
                      "starts with a letter",
                      argument.name));
    }
    formula::Value value;
    if (const Array* array = array_of(argument)) {
      const std::string values =
          parameter(fmt::format("global const {}*", name_of(array->scalar())), argument);
      const std::string row = array->size() == 1 ? "0" : "row";
      for (int k = 0; k < array->components(); ++k) {
        value.parts.push_back(input(is_real(array->scalar()) ? formula::Kind::real : formula::Kind::integer,
                                    fmt::format("{}[{} * {} + {}]", values, row, array->components(), k)));
      }
    } else if (const auto* numbers = std::get_if<std::vector<double>>(&argument.value)) {
      for (const double number : *numbers)
        value.parts.push_back(input(formula::Kind::real, parameter("reals", {"", number})));
    } else if (std::holds_alternative<double>(argument.value)) {
      value = input(formula::Kind::real, parameter("reals", argument));
    } else {
      const bool is_signed = std::holds_alternative<std::int64_t>(argument.value);
      value = input(formula::Kind::integer, parameter(is_signed ? "long" : "ulong", argument));
    }
    const std::size_t size = value.parts.size();
    if (size > 1) value.rank = size == scope_.dimensions ? formula::Rank::vector : formula::Rank::matrix;
    if (size != scope_.size_of(value.rank)) {
      throw Error(fmt::format(
          "elementwise: '{}' has {} components, but in {} dimensions a row has 1, {} or {}", argument.name,
          size, scope_.dimensions, scope_.dimensions, scope_.size_of(formula::Rank::matrix)));
    }
    scope_.values[std::string(argument.name)] = value;
  }

  Array run(std::string_view text, std::optional<Scalar> scalar) {
    const formula::Value value =
        scope_.lower(formula::parse_expression({std::string(text), {"elementwise", 1, 1}}));
    formula::Kind kind = formula::Kind::boolean;
    for (const formula::Number part : value.parts) kind = std::max(kind, graph_[part.id].kind);
    if (!scalar) {
      scalar = kind == formula::Kind::real      ? operands_.real
               : kind == formula::Kind::integer ? operands_.widest_whole.value_or(Scalar::int32)
                                                : Scalar::uint8;
    }
    const std::size_t rows = operands_.longest->size();
    Array result(operands_.longest->device(), *scalar, rows, static_cast<int>(value.parts.size()));
    const std::string code = body(value, std::max(kind, formula::Kind::integer), *scalar);
    const std::string source = fmt::format(
        "kernel void elementwise(ulong rows, global {}* result{}) {{\n  const size_t row = "
        "get_global_id(0);\n"
        "  if (row >= rows) return;\n{}}}\n",
        name_of(*scalar), parameters_, code);
    const Defines defines{
        {"reals", name_of(operands_.real)}, {"to_reals", "(reals)"}, {"integers", name_of(operands_.whole)},
        {"to_integers", "(integers)"},      {"flags", "int"},        {"to_flags", "(flags)"}};
    arguments_.insert(arguments_.end(), {{"rows", rows}, {"result", result}});
    const Kernel kernel(result.device(), {{"generated", source}}, "elementwise", defines);
    kernel.launch(rows, kernel.group_size_up_to(128), arguments_);
    return result;
  }

 private:
  formula::Number input(formula::Kind kind, const std::string& code) {
    const formula::NodeId id = graph_.input(kind, formula::varies::with_self);
    leaves_[id] = fmt::format("(({}){})", formula::Dialect::type_of(kind), code);
    return {&graph_, id};
  }

  const std::string& parameter(const std::string& type, Argument argument) {
    argument.name = names_.emplace_back(fmt::format("operand{}", names_.size()));
    parameters_ += fmt::format(", {} {}", type, argument.name);
    arguments_.push_back(std::move(argument));
    return names_.back();
  }

  std::string body(const formula::Value& value, formula::Kind kind, Scalar scalar) {
    std::vector<formula::NodeId> roots;
    roots.reserve(value.parts.size());
    for (const formula::Number part : value.parts) roots.push_back(graph_.convert(part.id, kind));
    std::string code;
    formula::Printer printer(graph_, {operands_.real}, code);
    printer.names = leaves_;
    const std::vector<std::string> parts =
        printer.print(roots, [](formula::NodeId) { return std::optional<std::string>(); }, 2);
    for (std::size_t k = 0; k < parts.size(); ++k) {
      code += fmt::format("  result[row * {} + {}] = convert_{}{}({});\n", parts.size(), k, name_of(scalar),
                          kind == formula::Kind::real && !is_real(scalar) ? "_sat" : "", parts[k]);
    }
    return code;
  }

  const Operands& operands_;
  formula::Graph graph_;
  formula::Scope scope_;
  std::map<formula::NodeId, std::string> leaves_;
  std::set<std::string_view> given_;
  std::deque<std::string> names_;
  std::string parameters_;
  std::vector<Argument> arguments_;
};

}  // namespace

Array elementwise(std::string_view formula, const std::vector<Argument>& arguments,
                  const ElementwiseOptions& options) {
  const Operands operands(arguments, options);
  RowKernel kernel(operands);
  for (const Argument& argument : arguments) kernel.add(argument);
  return kernel.run(formula, options.scalar);
}

}  // namespace sphagnum
