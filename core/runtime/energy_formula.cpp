#include "energy_formula.hpp"

namespace sphagnum {

EnergyFormula::EnergyFormula(formula::Graph& graph, const Model& model, const std::string& formula,
                             Group& group)
    : graph_(graph) {
  const TermScope::Reader read = [&](Field& field, const Location&) {
    if (!unknowns_.contains(&field))
      unknowns_[&field] = unknown_value(graph, field, formula::varies::with_self);
    return unknowns_.at(&field);
  };
  const Term term{.name = "energy"};
  root_ = TermScope(graph, model, term, Part::after, {&group, read})
              .lower_number(formula::parse_expression({formula}))
              .id;
}

formula::Number EnergyFormula::with_values(formula::NodeId root, const Reader& read) const {
  std::map<formula::NodeId, formula::NodeId> values;
  for (const auto& [field, unknown] : unknowns_) {
    const formula::Value known = read(*field);
    for (std::size_t k = 0; k < known.parts.size(); ++k) values[unknown.parts[k].id] = known.parts[k].id;
  }
  return {&graph_, graph_.substitute(root, values)};
}

formula::Number EnergyFormula::value(const Reader& read) const { return with_values(root_, read); }

bool EnergyFormula::is_changed_by(const Field& field) const {
  return std::ranges::any_of(unknowns_, [&](const auto& entry) {
    return entry.first == &field || entry.first->declaration().rate == field.name();
  });
}

formula::Number EnergyFormula::work(Field& field, const formula::Value& before, formula::Number step,
                                    const Reader& read) const {
  if (unknowns_.contains(&field))
    return value(read) - value([&](Field& other) { return &other == &field ? before : read(other); });
  const formula::Value after = read(field);
  formula::Number power = step.constant(0);
  for (const auto& [integrated, unknown] : unknowns_) {
    if (integrated->declaration().rate != field.name()) continue;
    for (std::size_t k = 0; k < unknown.parts.size(); ++k) {
      const formula::NodeId slope = formula::differentiate(graph_, root_, unknown.parts[k].id);
      power = power + with_values(slope, read) * (after.parts[k] - before.parts[k]);
    }
  }
  return step * power;
}

}  // namespace sphagnum
