#include <algorithm>
#include <bit>
#include <cmath>

#include "number.hpp"

namespace sphagnum::formula {
namespace {

/// A coefficient times whole powers of nodes.
struct Product {
  /// A constant, which may be a parameter.
  Number coefficient;
  std::map<NodeId, int> powers;

  Product& include(const Product& other, int sign) {
    coefficient = sign > 0 ? coefficient * other.coefficient : coefficient / other.coefficient;
    for (const auto& [id, power] : other.powers) {
      powers[id] += sign * power;
      if (powers[id] == 0) powers.erase(id);
    }
    return *this;
  }

  /// Whether regrouping it is safe: its coefficient fits single precision with room to spare, and it is no
  /// high power of a ratio, such as (sigma / distance)^12, whose two sides might each leave that range.
  bool is_tame() const {
    int least = 0;
    int most = 0;
    for (const auto& entry : powers) {
      least = std::min(least, entry.second);
      most = std::max(most, entry.second);
    }
    const double size = std::abs(*coefficient.graph->value_of(coefficient.id));
    return size > 1e-24 && size < 1e24 && std::max(most, -least) <= 16 && std::min(most, -least) <= 2;
  }
};

class Factoring {
 public:
  explicit Factoring(Graph& graph) : graph_(graph), one_{&graph, graph.constant(1)} {}

  Factors rewrite(NodeId root, bool is_summed) {
    for (const NodeId id : graph_.needed({&root, 1}, [&](NodeId node) { return is_kept(node); })) {
      const Product product = is_kept(id) ? atom(id) : analyse(id);
      products_[id] = product.is_tame() ? product : atom(id);
    }
    Product product = products_.at(root);
    const Product outer = is_summed ? own_divisors(product) : Product{one_};
    return {emit(product.include(outer, -1)), emit(outer)};
  }

 private:
  static bool is_product(Operation operation) {
    return operation == Operation::multiply || operation == Operation::divide ||
           operation == Operation::negate;
  }

  /// Rounding must not change beneath a comparison or a floor, and sums of one particle are hoisted whole.
  bool is_kept(NodeId id) const {
    const Node& node = graph_[id];
    return node.kind != Kind::real || node.arity == 0 || graph_.is_whole(id) ||
           (node.particles() != varies::with_pair && !is_product(node.operation));
  }

  Number magnitude(Number constant) const { return graph_.is_negated(constant.id) ? -constant : constant; }

  Product atom(NodeId id) const {
    if (graph_.value_of(id) && graph_[id].kind == Kind::real && Product{one_.with(id)}.is_tame())
      return {one_.with(id)};
    return {one_, {{id, 1}}};
  }

  /// The coefficient, and the particle's own divisors. Other terms can be scaled by their inverse, which is
  /// finite.
  Product own_divisors(Product product) const {
    std::erase_if(product.powers, [&](const auto& entry) {
      return entry.second > 0 || graph_[entry.first].particles() != varies::with_self;
    });
    return product;
  }

  Product analyse(NodeId id) {
    Node node = graph_[id];
    const auto operand = [&](std::size_t k) { return products_.at(node.slots.at(k)); };
    switch (node.operation) {
      case Operation::negate: return operand(0).include({-one_}, 1);
      case Operation::multiply: return operand(0).include(operand(1), 1);
      case Operation::divide: return operand(0).include(operand(1), -1);
      case Operation::add: return sum(operand(0), operand(1));
      case Operation::subtract: return sum(operand(0), operand(1).include({-one_}, 1));
      default:
        for (std::size_t k = 0; k < node.arity; ++k) {
          if (!is_kept(node.slots.at(k))) node.slots.at(k) = emit(operand(k));
        }
        return atom(graph_.apply(node.operation, node.operands()));
    }
  }

  Product sum(Product left, Product right) {
    Product common{one_};
    for (const auto& [id, power] : left.powers) {
      const auto other = right.powers.find(id);
      if (other == right.powers.end() || power * other->second < 0) continue;
      common.powers[id] = power > 0 ? std::min(power, other->second) : std::max(power, other->second);
    }
    if (!common.powers.empty()) common.powers.merge(own_divisors(left).powers);
    // Other sums keep their coefficients, so that 1 - x is still exactly zero at x = 1.
    if (!common.powers.empty() || magnitude(left.coefficient).id == magnitude(right.coefficient).id) {
      common.coefficient = left.coefficient;
    }
    left.include(common, -1);
    right.include(common, -1);
    const bool subtracts = graph_.is_negated(right.coefficient.id);
    right.coefficient = magnitude(right.coefficient);
    const NodeId first = emit(left);
    return common.include(atom(graph_(subtracts ? Operation::subtract : Operation::add, first, emit(right))),
                          1);
  }

  /// The product of the factors that `wanted` picks and `seed`, with at most one division.
  template <class Wanted>
  Number gather_factors(const Product& product, Number seed, const Wanted& wanted) {
    Number numerator = seed.constant(1);
    Number denominator = numerator;
    for (const auto& [id, power] : product.powers) {
      if (!wanted(graph_[id], power)) continue;
      Number& side = power > 0 ? numerator : denominator;
      side = side * seed.with(graph_.power(id, graph_.constant(std::abs(power))));
    }
    return numerator * seed / denominator;
  }

  NodeId emit(const Product& product) {
    const auto of = [](std::uint8_t particles) {
      return [=](const Node& node, int) { return node.particles() == particles; };
    };
    // Components of a vector come last, so that all of them share the scalar that goes before.
    const auto is_component = [](const Node& node, int power) {
      return node.particles() == varies::with_pair && power > 0 && std::has_single_bit(node.axes);
    };
    const Number shared = gather_factors(product, product.coefficient, of(0));
    const Number neighbor = gather_factors(product, one_, of(varies::with_neighbor));
    const Number hoisted = gather_factors(product, shared, of(varies::with_self)) * neighbor;
    const Number scalar = gather_factors(product, hoisted, [&](const Node& node, int power) {
      return node.particles() == varies::with_pair && !is_component(node, power);
    });
    return gather_factors(product, scalar, is_component).id;
  }

  Graph& graph_;
  Number one_;
  std::map<NodeId, Product> products_;
};

}  // namespace

Factors factor(Graph& graph, NodeId root, bool is_summed) {
  if (graph[root].kind != Kind::real) return {root, graph.constant(1, Kind::integer)};
  return Factoring(graph).rewrite(root, is_summed);
}

}  // namespace sphagnum::formula
