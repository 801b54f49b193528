#pragma once
#include "graph.hpp"

namespace sphagnum::formula {

/// A node together with its graph, so that C++ arithmetic can build formulas.
struct Number {
  Graph* graph;
  NodeId id;

  Number with(NodeId other) const { return {graph, other}; }
  Number constant(double value) const { return with(graph->constant(value)); }
  template <class... Numbers>
  Number apply(Operation operation, const Numbers&... others) const {
    return with((*graph)(operation, id, others.id...));
  }
  /// `this ? if_true : if_false`
  Number choose(Number if_true, Number if_false) const { return apply(Operation::select, if_true, if_false); }
};

inline Number operator-(Number a) { return a.apply(Operation::negate); }
inline Number operator!(Number a) { return a.apply(Operation::logical_not); }
inline Number operator+(Number a, Number b) { return a.apply(Operation::add, b); }
inline Number operator-(Number a, Number b) { return a.apply(Operation::subtract, b); }
inline Number operator*(Number a, Number b) { return a.apply(Operation::multiply, b); }
inline Number operator/(Number a, Number b) { return a.apply(Operation::divide, b); }
inline Number operator<(Number a, Number b) { return a.apply(Operation::less, b); }
inline Number operator&&(Number a, Number b) { return a.apply(Operation::logical_and, b); }
inline Number operator||(Number a, Number b) { return a.apply(Operation::logical_or, b); }
inline Number operator+(Number a, double b) { return a + a.constant(b); }
inline Number operator-(Number a, double b) { return a - a.constant(b); }
inline Number operator-(double a, Number b) { return b.constant(a) - b; }
inline Number operator*(double a, Number b) { return b.constant(a) * b; }
inline Number operator<(Number a, double b) { return a < a.constant(b); }
inline Number operator<(double a, Number b) { return b.constant(a) < b; }

}  // namespace sphagnum::formula
