#include <algorithm>
#include <numbers>

#include "number.hpp"

namespace sphagnum::formula {
namespace {

/// The derivative of `result`, a function of `a` alone, with respect to `a`, as a numerator and a
/// denominator.
std::pair<Number, Number> slope(Operation operation, Number result, Number a) {
  using enum Operation;
  const Number one = a.constant(1);
  switch (operation) {
    case negate: return {-one, one};
    case abs: return {(a < 0.0).choose(-one, (0.0 < a).choose(one, a.constant(0))), one};
    case sqrt: return {one, 2 * result};
    case cbrt: return {one, 3 * result * result};
    case exp: return {result, one};
    case log: return {one, a};
    case log2: return {one, std::numbers::ln2 * a};
    case log10: return {one, std::numbers::ln10 * a};
    case sin: return {a.apply(cos), one};
    case cos: return {-a.apply(sin), one};
    case tan: return {result * result + 1, one};
    case asin: return {one, (1 - a * a).apply(sqrt)};
    case acos: return {-one, (1 - a * a).apply(sqrt)};
    case atan: return {one, a * a + 1};
    case sinh: return {a.apply(cosh), one};
    case cosh: return {a.apply(sinh), one};
    case tanh: return {1 - result * result, one};
    case asinh: return {one, (a * a + 1).apply(sqrt)};
    case acosh: return {one, (a * a - 1).apply(sqrt)};
    case atanh: return {one, 1 - a * a};
    case expm1: return {result + 1, one};
    case log1p: return {one, a + 1};
    case erf: return {2 * std::numbers::inv_sqrtpi * (-a * a).apply(exp), one};
    default: return {a.constant(0), one};
  }
}

/// `value`, but zero where it is 0/0 or 0 × infinity because `vanishing` is zero: at the tip of a cone, or
/// for t^1.5 at t = 0. Elsewhere it stays `value` itself, so that its own derivative is right too.
Number or_zero(Number value, Number vanishing) {
  const Number zero = value.constant(0);
  return (vanishing.apply(Operation::equal, zero) && !value.apply(Operation::equal, value))
      .choose(zero, value);
}

Number times(Number factor, Number derivative) {
  const Number product = factor * derivative;
  return factor.graph->value_of(derivative.id) ? product : or_zero(product, factor);
}

Number chain(Number result, const std::map<NodeId, NodeId>& derivatives) {
  using enum Operation;
  const Node node = (*result.graph)[result.id];
  const Number zero = result.constant(0);
  const auto derivative = [&](std::size_t k) { return result.with(derivatives.at(node.slots.at(k))); };
  const auto is_flat = [&](NodeId id) { return derivatives.at(id) == zero.id; };
  if (node.kind != Kind::real || std::ranges::all_of(node.operands(), is_flat)) return zero;
  const Number a = result.with(node.slots[0]);
  const Number b = result.with(node.slots[1]);
  switch (node.operation) {
    case add:
    case subtract: return derivative(0).apply(node.operation, derivative(1));
    case multiply: return times(b, derivative(0)) + times(a, derivative(1));
    case divide: return (derivative(0) - result * derivative(1)) / b;
    case min: return (b < a).choose(derivative(1), derivative(0));
    case max: return (a < b).choose(derivative(1), derivative(0));
    case select: return a.choose(derivative(1), derivative(2));
    case pow: return b * a.apply(pow, b - 1) * derivative(0) + result * a.apply(log) * derivative(1);
    case atan2: return (b * derivative(0) - a * derivative(1)) / (a * a + b * b);
    case series: {
      // A curve has two derivatives.
      const double order = *result.graph->value_of(node.slots[2]) + 1;
      if (order > 2) return zero;
      return result.with((*result.graph)(series, a.id, b.id, result.constant(order).id)) * derivative(0);
    }
    default: {
      const auto [numerator, denominator] = slope(node.operation, result, a);
      const Number change = times(numerator, derivative(0));
      if (result.graph->value_of(denominator.id)) return change / denominator;
      return or_zero(change / denominator, change);
    }
  }
}

}  // namespace

NodeId differentiate(Graph& graph, NodeId root, NodeId variable) {
  std::map<NodeId, NodeId> derivatives;
  for (const NodeId id : graph.needed({&root, 1}, [&](NodeId node) { return node == variable; })) {
    const NodeId derivative = id == variable ? graph.constant(1) : chain({&graph, id}, derivatives).id;
    derivatives[id] = derivative;
  }
  return derivatives.at(root);
}

}  // namespace sphagnum::formula
