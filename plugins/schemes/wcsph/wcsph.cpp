// Weakly compressible SPH. The physics is in the term files beside this one.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <sphagnum/internal/diagnosis.hpp>

#include <sphagnum/support/damping.hpp>
#include <sphagnum/support/density_watch.hpp>
#include <sphagnum/support/held_fluids.hpp>
#include <sphagnum/support/hydrostatic.hpp>
#include <sphagnum/support/review.hpp>
#include "built_in_plugins.hpp"
#include "embedded/plugins/schemes/wcsph/continuity.yaml.hpp"
#include "embedded/plugins/schemes/wcsph/dynamic_walls.yaml.hpp"
#include "embedded/plugins/schemes/wcsph/equation_of_state.yaml.hpp"
#include "embedded/plugins/schemes/wcsph/extrapolated_walls.yaml.hpp"
#include "embedded/plugins/schemes/wcsph/momentum.yaml.hpp"
#include "embedded/plugins/schemes/wcsph/no_slip.yaml.hpp"
#include "embedded/plugins/schemes/wcsph/sliding_walls.yaml.hpp"
#include "embedded/plugins/schemes/wcsph/summation.yaml.hpp"
#include "integrators.hpp"
#include "kernels.hpp"

namespace sphagnum {
namespace {

Groups joined(Groups first, const Groups& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

class Wcsph : public Scheme {
 public:
  Wcsph(Context& context, const Options& options)
      : context_(context),
        where_(options.where()),
        sound_speed_(options.real("sound_speed")),
        background_pressure_(options.real("background_pressure")),
        cfl_(options.real("cfl")),
        is_symplectic_(options.text("integrator").value == "symplectic"),
        fluids_(context.select(options)),
        solids_(context.select({{"wall"}, {"body"}})) {
    std::erase_if(fluids_, [](const Group* group) { return group->kind() != GroupKind::fluid; });
    if (fluids_.empty()) throw InputError(where_, "wcsph needs a group of the kind 'fluid'");
    hold_other_fluids(context, fluids_);
    smoothing_length_ = options.real("smoothing_ratio") * *context.world.spacing;
    define_kernel(context, options.text("kernel").value, smoothing_length_);
    context.definitions["sound_speed"] = fmt::format("{}", sound_speed_);
    context.definitions["background_pressure"] = fmt::format("{}", background_pressure_);

    const bool is_dynamic = options.text("walls").value == "dynamic";
    add(is_dynamic ? embedded::dynamic_walls_yaml : embedded::extrapolated_walls_yaml, solids_,
        is_dynamic ? Groups{} : fluids_);
    compressible_ = is_dynamic ? joined(fluids_, solids_) : fluids_;
    add(embedded::equation_of_state_yaml, compressible_, {});
    const bool is_summed = options.text("density").value == "summation";
    if (is_summed) {
      for (const Group* fluid : fluids_) fluid->field("density").drop_rate();
    }
    add(is_summed ? embedded::summation_yaml : embedded::continuity_yaml, fluids_, joined(fluids_, solids_));
    if (is_dynamic) add(embedded::continuity_yaml, solids_, fluids_);
    add(embedded::momentum_yaml, fluids_, joined(fluids_, solids_));
    // Kinetic and elastic energy. A density of zero or less makes it infinite. Mach 1 is a runaway.
    set_energy_model(context, {fluids_,
                               "dot(i.velocity, i.velocity) / 2 + sound_speed^2 / 7 * ((i.density / "
                               "i.rest_density)^6 / 6 + i.rest_density / max(i.density, 0) - 7 / 6)",
                               sound_speed_ * sound_speed_ / 2});
  }

  void prepare() override {
    Groups fixed = compressible_;
    std::erase_if(fixed, [&](const Group* group) {
      return group->kind() == GroupKind::fluid || context_.solids().moves(*group);
    });
    add(embedded::sliding_walls_yaml, fixed, fluids_);
    if (context_.is_wanted("no_slip_velocity")) {
      add(embedded::no_slip_yaml, left_to_us(solids_, "no_slip_velocity"), fluids_);
      context_.add_term({.name = "no_slip_of_fluids",
                         .stage = "wcsph",
                         .groups = left_to_us(fluids_, "no_slip_velocity"),
                         .passes = {{.before = {"i.no_slip_velocity = i.velocity"}}}});
    }
    // Once more for the corrected density, so that the two agree in the output.
    const Term state = context_.read_term(embedded::equation_of_state_yaml);
    context_.add_term({.name = "final_pressure",
                       .stage = "wcsph",
                       .groups = left_to_us(compressible_, "pressure"),
                       .step = state.passes[0].before});
    EvaluationPlan plan{.stage = "wcsph",
                        .maxima = {{fluids_, "dot(i.velocity, i.velocity)"},
                                   {fluids_, "dot(i.acceleration, i.acceleration)"},
                                   {fluids_, "i.density <= 0"}}};
    EvaluationPlan midpoint{.stage = "wcsph", .ends_step = false};
    for (Group* group : context_.groups) {
      const bool moves = std::ranges::count(fluids_, group) > 0;
      is_symplectic_ ? add_symplectic(midpoint, plan, *group, moves) : add_verlet(plan, *group, moves);
      // A term may give the position a rate of its own, as shifting and XSPH do.
      const std::string& rate = group->position().declaration().rate;
      if (rate.empty()) continue;
      drifts_.push_back({group, plan.maxima.size()});
      plan.maxima.push_back({{group}, fmt::format("dot(i.{0}, i.{0})", rate)});
    }
    density_watch_.emplace(context_, fluids_, plan);
    midpoint.maxima = plan.maxima;
    if (is_symplectic_) midpoint_ = &context_.evaluation(std::move(midpoint));
    evaluation_ = &context_.evaluation(std::move(plan));
  }

  void review() override { review_liquid(context_, fluids_, sound_speed_, smoothing_length_, where_); }

  void start() override {
    std::vector<std::vector<double>> pressures = hydrostatic_pressures(context_.world, fluids_);
    for (std::size_t k = 0; k < fluids_.size(); ++k) {
      for (double& pressure : pressures[k]) pressure += background_pressure_;
      start_state(*fluids_[k], std::move(pressures[k]));
    }
    for (const Group* group : compressible_) {
      if (group->kind() != GroupKind::fluid && context_.is_initialised(group->field("pressure")))
        start_state(*group, group->field("pressure").read());
    }
  }

  void finish() override { density_watch_->report_greatest(); }

  void keep(const State& state) override {
    density_watch_->keep(state.part("density_errors"));
    state.keep("speed", speed_);
    state.keep("acceleration", acceleration_);
    state.keep("terms_limit", terms_limit_);
    state.keep("runaway_speed", runaway_speed_);
    for (Drift& drift : drifts_) {
      // Shifting may have been added since.
      if (!state.is_restoring() || state.part("drifts").has(drift.group->name()))
        state.part("drifts").keep(drift.group->name(), drift.speed);
    }
  }

  double time_step() const override {
    return std::min({cfl_ * smoothing_length_ / (sound_speed_ + speed_),
                     0.25 * std::sqrt(smoothing_length_ / acceleration_), terms_limit_});
  }

  void step(double step) override {
    const EvaluationResult result = is_symplectic_ ? symplectic_step(step) : verlet_step(step);
    speed_ = std::sqrt(result.maxima[0]);
    acceleration_ = std::sqrt(result.maxima[1]);
    terms_limit_ = result.time_step_limit;
    if (step == 0) runaway_speed_ = speed_ + 10 * sound_speed_;
    // Falling is no fault, however long it lasts.
    const Vector& gravity = context_.world.gravity;
    runaway_speed_ += step * std::hypot(gravity[0], gravity[1], gravity[2]);
    density_watch_->look(result);
    if (result.maxima[2] > 0) blow_up("density", "kg/m3", -1);
    if (speed_ > runaway_speed_) blow_up("velocity", "m/s", 1);
    if (std::sqrt(smoothing_length_ / acceleration_) < 1e-4 * smoothing_length_ / sound_speed_)
      blow_up("acceleration", "m/s2", 1);
  }

 private:
  struct Drift {
    Group* group;
    /// Where its greatest square is among the maxima.
    std::size_t maximum;
    double speed = 0;
  };

  /// Tells the search how far an update can move the fluids, and for how long it follows the position's own
  /// rates. A little is added, since the maxima were rounded.
  void add_travel(double distance, double drift_time) {
    for (Group* fluid : fluids_) fluid->add_travel(1.0001 * distance);
    for (const Drift& drift : drifts_) drift.group->add_travel(1.0001 * drift_time * drift.speed);
  }

  EvaluationResult evaluate(Evaluation& evaluation, double time, double step) {
    EvaluationResult result = evaluation.run(time, step);
    for (Drift& drift : drifts_) drift.speed = std::sqrt(result.maxima[drift.maximum]);
    return result;
  }

  EvaluationResult verlet_step(double step) {
    // A drift goes a whole step, and is then corrected by half a step back and half a step at its new rate.
    add_travel(step * (speed_ + step / 2 * acceleration_), 1.5 * step);
    EvaluationResult result = evaluate(*evaluation_, context_.time, step);
    add_travel(0, step / 2);
    return result;
  }

  EvaluationResult symplectic_step(double step) {
    if (step > 0) {
      // A drift goes half a step, and then back and a whole step at its new rate.
      add_travel(step / 2 * speed_, step);
      const double acceleration = std::sqrt(evaluate(*midpoint_, context_.time - step / 2, step).maxima[1]);
      add_travel(step / 2 * (speed_ + step * acceleration), step);
    }
    return evaluate(*evaluation_, context_.time, step);
  }

  /// Those of the groups in which no plugin derives that field itself.
  Groups left_to_us(Groups groups, const std::string& field) const {
    std::erase_if(groups, [&](const Group* group) {
      return std::ranges::any_of(context_.stages_writing(*group, field),
                                 [](const std::string& stage) { return stage != "wcsph"; });
    });
    return groups;
  }

  void add(Source file, Groups groups, Groups from) {
    Term term = context_.read_term(file);
    term.stage = "wcsph";
    term.where = where_;
    term.groups = std::move(groups);
    term.from = std::move(from);
    context_.add_term(std::move(term));
  }

  /// Gives a fluid, or a dynamic wall, a density and a pressure that agree: from `initial`, or else from
  /// `pressures`.
  void start_state(const Group& fluid, std::vector<double> pressures) const {
    Field& density = fluid.field("density");
    Field& pressure = fluid.field("pressure");
    const double rest = *fluid.rest_density;
    const double stiffness = rest * sound_speed_ * sound_speed_ / 7;
    std::vector<double> densities = density.read();
    if (context_.is_initialised(density)) {
      if (context_.is_initialised(pressure)) {
        context_.log(
            LogLevel::warning,
            fmt::format("'{}' has both an initial density and pressure; the density decides", fluid.name()));
      }
      std::ranges::transform(densities, pressures.begin(), [&](double value) {
        return background_pressure_ + stiffness * (std::pow(value / rest, 7) - 1);
      });
    } else {
      if (context_.is_initialised(pressure)) pressures = pressure.read();
      std::ranges::transform(pressures, densities.begin(), [&](double value) {
        return rest * std::pow(std::max(1 + (value - background_pressure_) / stiffness, 0.0), 1.0 / 7);
      });
    }
    if (!std::ranges::all_of(densities, [](double value) { return value > 0; })) {
      throw InputError(
          where_,
          fmt::format("'{}' would start with a density of zero or less; keep its initial density above "
                      "zero and its pressure above {:g} Pa",
                      fluid.name(), background_pressure_ - stiffness));
    }
    density.write(densities);
    pressure.write(pressures);
  }

  /// Names the particle with the longest vector in a field, or with `sign` = -1 the least number.
  [[noreturn]] void blow_up(const std::string& name, const char* unit, double sign) const {
    std::optional<double> worst;
    std::pair<const Group*, std::size_t> particle;
    for (const Group* fluid : fluids_) {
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
    if (const std::optional<std::string> contrast = density_contrast(fluids_)) return *contrast;
    const std::string missing = missing_damping(context_);
    return fmt::format("Lower 'cfl', raise 'sound_speed', {}or give a stiff term a 'time_step'",
                       missing.empty() ? "" : "add " + missing + ", ");
  }

  Context& context_;
  Location where_;
  double sound_speed_;
  double background_pressure_;
  double cfl_;
  bool is_symplectic_;
  double smoothing_length_ = 0;
  Groups fluids_;
  Groups solids_;
  /// Those whose pressure follows from their density.
  Groups compressible_;
  std::vector<Drift> drifts_;
  std::optional<DensityWatch> density_watch_;
  /// At the end of a step and, for the symplectic integrator, in its middle.
  Evaluation* evaluation_ = nullptr;
  Evaluation* midpoint_ = nullptr;
  /// The greatest of the last evaluation.
  double speed_ = 0;
  double acceleration_ = 0;
  double terms_limit_ = std::numeric_limits<double>::infinity();
  double runaway_speed_ = 0;
};

Parameter choice(const char* name, const char* doc, std::vector<std::string> choices) {
  return {.name = name,
          .type = ParameterType::text,
          .doc = doc,
          .default_value = yaml(choices[0]),
          .choices = choices};
}

}  // namespace

void add_wcsph(Registry& registry) {
  registry.add(StageType{
      .name = "wcsph",
      .doc = "Weakly compressible SPH with Tait's equation of state and an adaptive time step.",
      .parameters = {{.name = "sound_speed",
                      .doc = "Ten times the greatest speed keeps the density within 1 %.",
                      .unit = "m/s",
                      .positive = true},
                     {.name = "smoothing_ratio",
                      .doc = "The smoothing length h over the spacing.",
                      .default_value = yaml("1.5"),
                      .min = 0.5},
                     choice("kernel", "Wendland's C2 or a spline. The support is 2h, or 3h for the quintic.",
                            {"wendland", "cubic", "quintic"}),
                     {.name = "cfl",
                      .doc = "The step is at most cfl h / (c + max|v|).",
                      .default_value = yaml("0.2"),
                      .positive = true},
                     choice("integrator",
                            "Verlet evaluates the rates once a step; the other in its middle too.",
                            {"verlet", "symplectic"}),
                     choice(
                         "walls",
                         "Their pressure is extrapolated from the fluid, or follows from their own density.",
                         {"extrapolated", "dynamic"}),
                     choice("density",
                            "Integrated, or summed over the neighbours. A sum falls short at a free surface, "
                            "so it is kept from going below the density at which the pressure is zero.",
                            {"continuity", "summation"}),
                     {.name = "background_pressure",
                      .doc = "The pressure at rest density.",
                      .unit = "Pa",
                      .default_value = yaml("0"),
                      .min = 0},
                     groups_parameter("the fluids. Walls always take part")},
      .make = construct<Wcsph>,
      .phase = Phase::scheme,
      .runs_split = true});
}

}  // namespace sphagnum
