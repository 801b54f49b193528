#include <fmt/format.h>

#include <sphagnum/internal/scheme_variant.hpp>
#include <sphagnum/registry.hpp>

#include "internals.hpp"
#include "program/term_file.hpp"

namespace sphagnum {

void give_functions(const Context& context, const Group& group, Source file) {
  Term term = TermFile(file).term;
  // So it sees the scheme's variables.
  term.role.part_names = {term.name};
  const auto giver = std::make_shared<const Term>(std::move(term));
  for (const Term::Function& function : giver->functions)
    model_of(context).functions[&group][function.name.value] = giver;
}

void give_sight(const Context& context, Source file) {
  Term term = TermFile(file).term;
  term.role.sees_through_plates = true;
  model_of(context).sight = std::make_shared<const Term>(std::move(term));
}

std::string giver_of_function(const Context& context, const Group& group, const std::string& function) {
  const Term* giver = model_of(context).giver_of_function(group, function);
  return giver != nullptr ? giver->name : "";
}

std::vector<double> apply_material_function(const Context& context, Group& group, const std::string& name,
                                            std::span<const double> arguments) {
  formula::Graph graph;
  const Term caller{.name = name, .where = group.where};
  const TermScope::Reader refuse = [&](Field& field, const Location& where) -> formula::Value {
    throw InputError(
        where,
        fmt::format(
            "{}() of '{}' is also needed before the run, so it cannot read the field '{}'; use a parameter",
            name, group.name(), field.name()));
  };
  TermScope scope(graph, model_of(context), caller, Part::step, {&group, refuse});
  const formula::NodeId argument = graph.input(formula::Kind::real, formula::varies::with_self);
  scope.values["argument"] = formula::Number{&graph, argument};
  const formula::NodeId result =
      scope.lower_number(formula::parse_expression({name + "(argument)", group.where})).id;
  return graph.evaluate_rows({&result, 1}, {&argument, 1}, arguments);
}

}  // namespace sphagnum
