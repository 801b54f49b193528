#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <sphagnum/internal/limits.hpp>

#include "config/settings.hpp"
#include "formula/syntax.hpp"
#include "scene.hpp"

namespace sphagnum {
namespace {

class ParameterResolver {
 public:
  explicit ParameterResolver(std::map<std::string, Text> formulas) : formulas_(std::move(formulas)) {}

  std::map<std::string, double> resolve_all() {
    for (const auto& entry : formulas_) resolve(entry.first);
    return values_;
  }

 private:
  std::vector<std::string> parameters_in(const Text& text) const {
    std::vector<std::string> found;
    formula::walk(formula::parse_expression(text), [&](const formula::Expression& part) {
      if (part.form != formula::Expression::Form::name || part.word == "pi") return;
      found.push_back(part.word);
      if (formulas_.contains(part.word)) return;
      std::vector<std::string> names{"pi"};
      for (const auto& entry : formulas_) names.push_back(entry.first);
      throw InputError(part.where,
                       fmt::format("unknown name '{}'; {}", part.word, suggestion(part.word, names)));
    });
    return found;
  }

  void resolve(const std::string& name) {
    if (values_.contains(name)) return;
    const Text& text = formulas_.at(name);
    if (const auto first = std::ranges::find(waiting_, name); first != waiting_.end()) {
      throw InputError(text.where,
                       fmt::format("parameters depend on one another in a cycle: {} -> {}; give one a number",
                                   fmt::join(first, waiting_.end(), " -> "), name));
    }
    if (std::ssize(waiting_) == limits::formula_depth) {
      throw InputError(text.where,
                       fmt::format("more than {} parameters depend on one another in a chain; give "
                                   "one a number",
                                   limits::formula_depth));
    }
    waiting_.push_back(name);
    // Only these join the formula's scope, so that many parameters take no quadratic time.
    Constants used;
    for (const std::string& other : parameters_in(text)) {
      resolve(other);
      used.values[other] = values_.at(other);
    }
    waiting_.pop_back();
    const std::vector<double> value = Formula(text, used).evaluate();
    if (value.size() != 1 || !std::isfinite(value[0])) {
      throw InputError(text.where, fmt::format("the parameter '{}' must be one finite number, but it is {}",
                                               name, fmt::join(value, ", ")));
    }
    values_[name] = value[0];
  }

  std::map<std::string, Text> formulas_;
  std::vector<std::string> waiting_;
  std::map<std::string, double> values_;
};

}  // namespace

std::map<std::string, double> resolve_parameters(const Setting& parameters,
                                                 const std::map<std::string, std::string>& overrides) {
  std::map<std::string, Text> formulas;
  std::vector<std::string> names;
  for (std::size_t k = 0; k < parameters.expect(Setting::Form::map, "parameters").keys.size(); ++k) {
    const Text& name = parameters.keys[k];
    check_identifier(name, "a parameter");
    if (name.value == "pi" || name.value == "t" || std::ranges::count(axis_names(3), name.value) > 0) {
      throw InputError(
          name.where,
          fmt::format("'{}' has a meaning in formulas already; give the parameter another name", name.value));
    }
    formulas[name.value] = parameters.items[k].expect(Setting::Form::text, name.value).text;
    names.push_back(name.value);
  }
  for (const auto& [name, value] : overrides) {
    if (!formulas.contains(name)) {
      throw InputError(parameters.where(), fmt::format("the scene has no parameter '{}' to set; {}", name,
                                                       suggestion(name, names)));
    }
    formulas[name] = {value, {fmt::format("--set {}={}", name, value)}};
  }
  return ParameterResolver(std::move(formulas)).resolve_all();
}

}  // namespace sphagnum
