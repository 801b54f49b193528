// What wcsph.yaml cannot say in formulas: the hydrostatic start, the review of a scene, and the watch for a
// run that has gone wrong.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <sphagnum/program_scheme.hpp>
#include <sphagnum/support/damping.hpp>
#include <sphagnum/support/density_watch.hpp>
#include <sphagnum/support/liquid_state.hpp>
#include <sphagnum/support/review.hpp>

#include "built_in_plugins.hpp"
#include "embedded/plugins/schemes/gravity.yaml.hpp"
#include "embedded/plugins/schemes/wcsph/continuity.yaml.hpp"
#include "embedded/plugins/schemes/wcsph/dynamic_walls.yaml.hpp"
#include "embedded/plugins/schemes/wcsph/equation_of_state.yaml.hpp"
#include "embedded/plugins/schemes/wcsph/extrapolated_walls.yaml.hpp"
#include "embedded/plugins/schemes/wcsph/final_pressure.yaml.hpp"
#include "embedded/plugins/schemes/wcsph/no_slip.yaml.hpp"
#include "embedded/plugins/schemes/wcsph/pressure_force.yaml.hpp"
#include "embedded/plugins/schemes/wcsph/sliding_walls.yaml.hpp"
#include "embedded/plugins/schemes/wcsph/summation.yaml.hpp"
#include "embedded/plugins/schemes/wcsph/wcsph.yaml.hpp"
#include "embedded/plugins/support/smoothing_kernels/cubic.yaml.hpp"
#include "embedded/plugins/support/smoothing_kernels/quintic.yaml.hpp"
#include "embedded/plugins/support/smoothing_kernels/wendland.yaml.hpp"

namespace sphagnum {
namespace {

class Wcsph : public ProgramScheme {
 public:
  Wcsph(Context& context, const Options& options, const SchemeRecipe& recipe)
      : ProgramScheme(context, options, recipe),
        context_(context),
        where_(options.where()),
        squared_speed_(watch(moved(), "dot(i.velocity, i.velocity)")),
        squared_acceleration_(watch(moved(), "dot(i.acceleration, i.acceleration)")),
        lacks_density_(watch(moved(), "i.density <= 0")),
        density_watch_(context, *this) {
    // The pressures at the start, and those that openings give, count from it.
    std::erase(adjustable_parameters, "background_pressure");
    read_definitions();
  }

  void review() override {
    ProgramScheme::review();
    review_equation_of_state(context_, moved(), where_);
    review_liquid(context_, moved(), sound_speed_, smoothing_length_, where_);
  }

  void start() override { start_liquids(context_, moved(), definition("background_pressure"), where_); }

  void finish() override {
    ProgramScheme::finish();
    density_watch_.report_greatest();
  }

  void keep(const State& state) override {
    ProgramScheme::keep(state);
    density_watch_.keep(state.part("density_errors"));
    state.keep("runaway_speed", runaway_speed_);
  }

  void parameter_changed(const std::string& name, const std::vector<double>& numbers) override {
    ProgramScheme::parameter_changed(name, numbers);
    read_definitions();
  }

  void step(double step) override {
    ProgramScheme::step(step);
    const double speed = std::sqrt(squared_speed_);
    if (step == 0) runaway_speed_ = speed + 10 * sound_speed_;
    // Falling is no fault, however long it lasts.
    const Vector& gravity = context_.world.gravity;
    runaway_speed_ += step * std::hypot(gravity[0], gravity[1], gravity[2]);
    density_watch_.look();
    if (lacks_density_ > 0) blow_up("density", "kg/m3", -1);
    if (speed > runaway_speed_) blow_up("velocity", "m/s", 1);
    if (std::sqrt(smoothing_length_ / std::sqrt(squared_acceleration_)) <
        1e-4 * smoothing_length_ / sound_speed_)
      blow_up("acceleration", "m/s2", 1);
  }

 private:
  double definition(const char* name) const {
    return Formula({context_.definitions.at(name), where_}, {}).evaluate()[0];
  }

  void read_definitions() {
    sound_speed_ = definition("sound_speed");
    smoothing_length_ = definition("h");
  }

  /// Names the particle with the longest vector in a field, or with `sign` = -1 the least number.
  [[noreturn]] void blow_up(const std::string& name, const char* unit, double sign) const {
    std::optional<double> worst;
    std::pair<const Group*, std::size_t> particle;
    for (const Group* fluid : moved()) {
      const std::vector<double> values = fluid->field(name).read();
      const auto width = static_cast<std::size_t>(fluid->field(name).components());
      for (std::size_t k = 0; k < fluid->size(); ++k) {
        double value = values[k * width];
        for (std::size_t part = 1; part < width; ++part) value = std::hypot(value, values[k * width + part]);
        if (worst && sign * value <= sign * *worst) continue;
        worst = value;
        particle = {fluid, k};
      }
    }
    const double own = worst ? sign * *worst : -std::numeric_limits<double>::infinity();
    const bool is_worst = context_.ranks.max(own) == own && worst;
    throw Error(context_.ranks.first(
        !is_worst ? ""
                  : fmt::format("the run has blown up: {} has a '{}' of {:.4g} {}. {}",
                                context_.describe_particle(*particle.first, particle.second), name, *worst,
                                unit, advice())));
  }

  std::string advice() const {
    if (const std::optional<std::string> contrast = density_contrast(moved())) return *contrast;
    const std::string missing = missing_damping(context_);
    return fmt::format("Lower 'cfl', raise 'sound_speed', {}or give a stiff term a 'time_step'",
                       missing.empty() ? "" : "add " + missing + ", ");
  }

  Context& context_;
  Location where_;
  /// The greatest among the fluids' particles, as of the end of the last step.
  const double& squared_speed_;
  const double& squared_acceleration_;
  const double& lacks_density_;
  DensityWatch density_watch_;
  double sound_speed_ = 0;
  double smoothing_length_ = 0;
  double runaway_speed_ = 0;
};

}  // namespace

void add_wcsph(Registry& registry) {
  using namespace embedded;
  registry.add(scheme_stage<Wcsph>(
      wcsph_yaml, {continuity_yaml, dynamic_walls_yaml, equation_of_state_yaml, extrapolated_walls_yaml,
                   final_pressure_yaml, no_slip_yaml, pressure_force_yaml, sliding_walls_yaml, summation_yaml,
                   gravity_yaml, cubic_yaml, quintic_yaml, wendland_yaml}));
}

}  // namespace sphagnum
