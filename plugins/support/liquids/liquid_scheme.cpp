#include <sphagnum/support/liquid_scheme.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <sphagnum/support/liquid_state.hpp>

namespace sphagnum {

LiquidScheme::LiquidScheme(Context& context, const Options& options, const SchemeRecipe& recipe,
                           std::size_t particles_for_each_stray)
    : ProgramScheme(context, options, recipe),
      context_(context),
      where_(options.where()),
      squared_speed_(watch(moved(), "dot(i.velocity, i.velocity)")),
      squared_acceleration_(watch(moved(), "dot(i.acceleration, i.acceleration)")),
      lacks_density_(watch(moved(), "i.density <= 0")),
      density_watch_(context, *this, particles_for_each_stray) {
  // The pressures at the start, and those that openings give, count from it.
  std::erase(adjustable_parameters, "background_pressure");
  read_definitions();
}

void LiquidScheme::review() {
  ProgramScheme::review();
  review_equation_of_state(context_, moved(), where_);
}

double LiquidScheme::greatest_speed() const { return std::sqrt(squared_speed_); }

void LiquidScheme::start() { start_liquids(context_, moved(), definition("background_pressure"), where_); }

void LiquidScheme::finish() {
  ProgramScheme::finish();
  density_watch_.report_greatest();
}

void LiquidScheme::keep(const State& state) {
  ProgramScheme::keep(state);
  density_watch_.keep(state.part("density_errors"));
  state.keep("runaway_speed", runaway_speed_);
}

void LiquidScheme::parameter_changed(const std::string& name, const std::vector<double>& numbers) {
  ProgramScheme::parameter_changed(name, numbers);
  read_definitions();
}

void LiquidScheme::step(double step) {
  ProgramScheme::step(step);
  const double speed = greatest_speed();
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

double LiquidScheme::definition(const char* name) const {
  return Formula({context_.definitions.at(name), where_}, {}).evaluate()[0];
}

void LiquidScheme::read_definitions() {
  sound_speed_ = definition("sound_speed");
  smoothing_length_ = definition("h");
}

void LiquidScheme::blow_up(const std::string& name, const char* unit, double sign) const {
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

}  // namespace sphagnum
