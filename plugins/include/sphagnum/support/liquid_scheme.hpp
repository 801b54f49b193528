#pragma once
#include <sphagnum/support/density_watch.hpp>

namespace sphagnum {

/// What weakly compressible schemes share beside their files: the hydrostatic start, and the watch for a run
/// that has gone wrong. The file defines `h`, `sound_speed` and `background_pressure`.
class LiquidScheme : public ProgramScheme {
 public:
  /// The last is for the DensityWatch.
  LiquidScheme(Context& context, const Options& options, const SchemeRecipe& recipe,
               std::size_t particles_for_each_stray = 1000);

  void review() override;
  void start() override;
  void finish() override;
  void keep(const State& state) override;
  void parameter_changed(const std::string& name, const std::vector<double>& numbers) override;
  void step(double step) override;

 protected:
  double definition(const char* name) const;
  double sound_speed() const { return sound_speed_; }
  /// Among the fluids' particles, at the end of the last step.
  double greatest_speed() const;
  /// What to do about a blow-up, as a sentence without its full stop.
  virtual std::string advice() const = 0;

  Context& context_;
  Location where_;

 private:
  void read_definitions();
  /// Names the particle with the longest vector in a field, or with `sign` = -1 the least number.
  [[noreturn]] void blow_up(const std::string& name, const char* unit, double sign) const;

  /// The greatest among the fluids' particles, as of the end of the last step.
  const double& squared_speed_;
  const double& squared_acceleration_;
  const double& lacks_density_;
  DensityWatch density_watch_;
  double sound_speed_ = 0;
  double smoothing_length_ = 0;
  double runaway_speed_ = 0;
};

}  // namespace sphagnum
