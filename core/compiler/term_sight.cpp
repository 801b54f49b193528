// A plate that is thinner than the kernel's support would let the fluids on its two sides feel each other. So
// a scheme may give functions that hide such pairs from all terms, and that make the plate look thick.
#include <sphagnum/internal/group_notes.hpp>

#include "program/term_uses.hpp"
#include "term_scope.hpp"

namespace sphagnum {

formula::Value TermScope::as_seen(const std::string& name, Value value) {
  if (!model_.sight || !gathers || term.role.sees_through_plates || keys_of(term).is_frozen) return value;
  const auto role_of = [](const Particle& particle) -> std::string {
    const Group& group = *particle.group;
    return is_elastic(group) ? "elastic" : is_solid(group.kind()) ? "wall" : name_of(group.kind());
  };
  const Term::Function* found =
      find_function(*model_.sight, role_of(self) + "_sees_" + role_of(neighbor) + "_" + name);
  if (found == nullptr) return value;
  TermScope inner(graph, model_, *model_.sight, part, self, neighbor);
  inner.gathers = true;
  inner.values[found->arguments.at(0)] = std::move(value);
  return inner.lower(formula::parse_expression(found->formula));
}

formula::Number TermScope::unless_hidden(Number squared, Number limit) {
  const Number is_hidden = as_seen("hidden", constant(0, formula::Kind::boolean)).parts[0];
  return graph.constant_of(is_hidden.id) == 0.0 ? squared : is_hidden.choose(4 * limit, squared);
}

}  // namespace sphagnum
