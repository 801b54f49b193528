#include "sums.hpp"

#include <algorithm>
#include <limits>

namespace sphagnum {

formula::Operation operation_of(Action action) {
  if (action == Action::add) return formula::Operation::add;
  return action == Action::min ? formula::Operation::min : formula::Operation::max;
}

double identity_of(Action action, formula::Kind kind) {
  const double largest =
      kind == formula::Kind::real ? std::numeric_limits<double>::infinity() : std::numeric_limits<int>::max();
  return action == Action::min ? largest : action == Action::max ? -largest : 0;
}

void apply_change(const TermScope::Change& change, formula::Value& value) {
  for (std::size_t k = 0; k < change.parts.size(); ++k) {
    formula::Number& part = value.parts[change.first + k];
    part = change.action == Action::assign ? change.parts[k]
                                           : part.apply(operation_of(change.action), change.parts[k]);
  }
}

formula::Number share_of(const FusedKernel& kernel, const Group& source, formula::Number value) {
  formula::Graph& graph = *value.graph;
  const std::vector<formula::NodeId> needs = graph.needed({&value.id, 1});
  std::map<formula::NodeId, formula::NodeId> identities;
  formula::Number is_untouched = value.with(graph.constant(1, formula::Kind::boolean));
  for (const FusedLoop& loop : kernel.loops) {
    for (const FusedLoop::Sum& sum : loop.sums) {
      if (loop.pairs.source != &source || !std::ranges::binary_search(needs, sum.result)) continue;
      const formula::Kind kind = graph[sum.result].kind;
      const formula::NodeId identity = identities[sum.result] =
          graph.constant(identity_of(sum.action, kind), kind);
      is_untouched = is_untouched && value.with(graph(formula::Operation::equal, sum.result, identity));
    }
  }
  const formula::Number share = value - value.with(graph.substitute(value.id, identities));
  // Exactly zero far from the source, however the two are rounded; and where a term would divide 0 by 0
  // alone.
  const formula::Number zero = value.constant(0);
  return (is_untouched || !share.apply(formula::Operation::equal, share)).choose(zero, share);
}

}  // namespace sphagnum
