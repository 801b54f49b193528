#include "rates_selection.hpp"

#include <fmt/format.h>

#include "program/step_file.hpp"
#include "program/term_uses.hpp"

namespace sphagnum {
namespace {

bool names_term(const Program::Rates& rates, const Term& term) {
  return std::ranges::any_of(rates.names, [&](const Text& name) {
    return name.value == term.stage || std::ranges::count(term.role.part_names, name.value) > 0;
  });
}

}  // namespace

RatesSelection::RatesSelection(const Model& model, const Program& program) : model_(model) {
  collect(program.step, false);
  std::set<std::string> known(program.part_names.begin(), program.part_names.end());
  known.emplace(other_terms);
  for (const Term& term : model.terms) known.insert(term.stage);
  std::set<const Term*> evaluated;
  for (const Program::Rates* rates : all_) {
    for (const Text& name : rates->names) {
      if (known.contains(name.value)) continue;
      known.emplace("rates");
      throw InputError(name.where,
                       fmt::format("neither the scheme nor the scene has terms named '{}'; {}", name.value,
                                   suggestion(name.value, {known.begin(), known.end()})));
    }
    for (const Term* term : terms_of(*rates)) evaluated.insert(term);
  }
  for (const Term& term : model.terms) {
    if (evaluated.contains(&term) || term.groups.empty() || !TermUses(term).has_passes) continue;
    throw InputError(term.where, fmt::format("the scheme '{}' never evaluates '{}'; add '- rates' to its "
                                             "'step', or '{}' to one of its 'rates'",
                                             program.scope.name, term.name, other_terms));
  }
}

void RatesSelection::collect(const std::vector<Program::Node>& nodes, bool is_in_loop) {
  for (const Program::Node& node : nodes) {
    if (const auto* loop = std::get_if<Program::Repeat>(&node.action)) collect(loop->body, true);
    const auto* rates = std::get_if<Program::Rates>(&node.action);
    if (rates != nullptr) all_.push_back(rates);
    if (rates != nullptr && !is_in_loop) outside_loops_.push_back(rates);
  }
}

bool RatesSelection::is_named(const Term& term) const {
  return std::ranges::any_of(all_, [&](const Program::Rates* rates) { return names_term(*rates, term); });
}

bool RatesSelection::is_iterated(const Term& term) const {
  return is_named(term) && std::ranges::none_of(outside_loops_, [&](const Program::Rates* rates) {
           return names_term(*rates, term);
         });
}

RatesSelection::Terms RatesSelection::terms_of(const Program::Rates& rates) const {
  const bool has_others = std::ranges::count(rates.names, other_terms, &Text::value) > 0;
  Terms terms;
  for (const Term& term : model_.terms) {
    if (names_term(rates, term) || (has_others && !is_named(term))) terms.push_back(&term);
  }
  return terms;
}

std::vector<RatesSelection::Terms> RatesSelection::for_zero_step() const {
  std::vector<Terms> selections;
  for (const Program::Rates* rates : outside_loops_) {
    Terms terms = terms_of(*rates);
    std::erase_if(terms, [](const Term* term) {
      return TermUses(*term).names_in_passes.contains("dt") && !term->parameters.contains("dt");
    });
    std::erase(selections, terms);
    if (!terms.empty()) selections.push_back(std::move(terms));
  }
  if (selections.empty()) selections.emplace_back();
  return selections;
}

}  // namespace sphagnum
