#pragma once
#include <sphagnum/term.hpp>

namespace sphagnum {

/// How a scheme evaluates the rates: its own statements, which are fused with the passes of all terms.
struct EvaluationPlan {
  /// Statements of the term language. They may use `dt` and internal fields, and `i.position` in them counts
  /// from the origin.
  struct Update {
    Groups groups;
    std::string statements;
  };
  /// A formula whose greatest value over the particles is wanted, if that is above zero.
  struct Maximum {
    Groups groups;
    std::string formula;
  };

  std::string stage;
  /// These still see the rates of the last evaluation.
  std::vector<Update> before;
  std::vector<Update> after;
  /// Whether the terms' `step` and `time_step` follow, and the state is checked.
  bool ends_step = true;
  std::vector<Maximum> maxima;
};

struct EvaluationResult {
  /// In single precision, in the order of the plan.
  std::vector<double> maxima;
  /// The least of the terms' limits.
  double time_step_limit = 0;
};

/// Fused kernels for all the terms of a scene. They are compiled at the first run.
class Evaluation {
 public:
  virtual ~Evaluation() = default;
  /// Passes see `time` as `t`, and the terms' `step` sees the step's end. With a `step` of zero, the terms'
  /// `step` is skipped. Throws if the state is no longer finite, naming the particle.
  virtual EvaluationResult run(double time, double step) = 0;
};

}  // namespace sphagnum
