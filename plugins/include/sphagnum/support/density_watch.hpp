#pragma once
#include <sphagnum/program_scheme.hpp>

namespace sphagnum {

/// Warns, once for each fluid, when its density is more than 5 % from the rest density in more than a few
/// stray particles. It sees every step, through maxima that the step's kernels take anyway.
class DensityWatch {
 public:
  /// It watches the groups that the scheme moves, and must be made in that scheme's constructor. A splash
  /// squeezes a drop here and there, so one in `particles_for_each_stray` may have the error.
  DensityWatch(const Context& context, ProgramScheme& scheme, std::size_t particles_for_each_stray);

  /// After each step.
  void look();
  /// At the end: a notice of how far the errors went.
  void report_greatest() const;
  void keep(const State& state);

 private:
  struct Watched {
    const Group* fluid;
    /// How far the worst particle is beyond the limit.
    const double* excess;
    /// That limit, as a fraction of the rest density.
    double tolerated;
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
  std::size_t particles_for_each_stray_;
  std::vector<Watched> watched_;
};

}  // namespace sphagnum
