#pragma once
#include <sphagnum/context.hpp>

namespace sphagnum {

/// Warns, once for each fluid, when its density is more than 5 % from the rest density in more than a few
/// stray particles. It sees every step, through maxima that the step's kernels take anyway.
class DensityWatch {
 public:
  /// Adds its maxima to the plan.
  DensityWatch(const Context& context, const Groups& fluids, EvaluationPlan& plan);

  /// After each run of that plan.
  void look(const EvaluationResult& result);
  /// At the end: a notice of how far the errors went.
  void report_greatest() const;
  void keep(const State& state);

 private:
  struct Watched {
    const Group* fluid;
    /// Its place among the maxima.
    std::size_t maximum;
    /// As a fraction of the rest density; zero until it passes the limit.
    double greatest_error = 0;
    /// A replay does not warn again.
    bool has_warned = false;
    /// The step before which its particles are not counted again.
    std::int64_t next_count = 0;
  };

  /// Whether more than a few particles have the error.
  bool is_widespread(Watched& watched) const;

  const Context& context_;
  std::vector<Watched> watched_;
};

}  // namespace sphagnum
