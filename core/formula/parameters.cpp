// Constants that follow from parameters.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "graph.hpp"

namespace sphagnum::formula {

NodeId Graph::parameter(const std::string& name, double value) {
  return keeps_parameters ? constant_for({1, {{fmt::format("{} = {}", name, value), 1}}}, value)
                          : constant(value);
}

Graph::Monomial Graph::monomial_of(NodeId id) const {
  return (*this)[id].is_parameter ? monomials_.at(id) : Monomial{(*this)[id].constant, {}};
}

NodeId Graph::constant_for(const Monomial& monomial, double value) {
  if (value == 0 || !std::isfinite(value) || !std::isnormal(monomial.factor)) return constant(value);
  if (monomial.powers.empty()) return constant(monomial.factor);
  const auto [found, is_new] = known_monomials_.try_emplace(monomial, static_cast<NodeId>(nodes_.size()));
  if (!is_new) return found->second;
  nodes_.push_back({.constant = value, .is_parameter = true});
  whole_.push_back(value == std::floor(value));
  monomials_[found->second] = monomial;
  return found->second;
}

NodeId Graph::fold_parameters(const Node& node) {
  const auto [a, b, c] = node.slots;
  const double value = compute(node.operation, (*this)[a].constant, (*this)[b].constant, (*this)[c].constant);
  if (node.kind != Kind::real) return constant(value, node.kind);
  Monomial result = monomial_of(a);
  const auto multiply_by = [&](const Monomial& other, int power) {
    result.factor =
        power == -1 ? result.factor / other.factor : result.factor * std::pow(other.factor, power);
    for (const auto& [atom, own_power] : other.powers) result.powers[atom] += power * own_power;
    std::erase_if(result.powers, [](const auto& entry) { return entry.second == 0; });
  };
  const bool has_fixed_power = node.operation == Operation::pow && !(*this)[b].is_parameter;
  const double exponent = (*this)[b].constant;
  // High powers would overflow the counts of a product, and gain nothing by cancelling.
  const bool is_small =
      std::ranges::all_of(result.powers, [](const auto& entry) { return std::abs(entry.second) < 1000; });
  if (node.operation == Operation::negate) {
    result.factor = -result.factor;
  } else if (is_small && (node.operation == Operation::multiply || node.operation == Operation::divide)) {
    multiply_by(monomial_of(b), node.operation == Operation::multiply ? 1 : -1);
  } else if (is_small && has_fixed_power && exponent == std::floor(exponent) && std::abs(exponent) <= 16) {
    result = {};
    multiply_by(monomial_of(a), static_cast<int>(exponent));
  } else {
    result = {1, {{fmt::format("{}({}, {})", static_cast<int>(node.operation), a, b), 1}}};
  }
  return constant_for(result, value);
}

}  // namespace sphagnum::formula
