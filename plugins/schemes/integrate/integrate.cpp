// Schemes with no physics of their own. Their terms get a kernel that reaches as far as each term's radius.
#include <algorithm>
#include <cmath>
#include <limits>
#include <sphagnum/internal/diagnosis.hpp>

#include <sphagnum/support/compensated.hpp>
#include <sphagnum/support/held_fluids.hpp>
#include <sphagnum/support/hydrostatic.hpp>
#include <sphagnum/support/wendland.hpp>
#include "built_in_plugins.hpp"

namespace sphagnum {
namespace {

/// With no equation of state, only the pressure shows the depth.
void start_hydrostatic(const Context& context) {
  const Groups fluids = context.of_kind(GroupKind::fluid);
  const std::vector<std::vector<double>> pressures = hydrostatic_pressures(context.world, fluids);
  for (std::size_t k = 0; k < fluids.size(); ++k) {
    Field& pressure = fluids[k]->field("pressure");
    if (!context.is_initialised(pressure) && !context.is_initialised(fluids[k]->field("density")))
      pressure.write(pressures[k]);
  }
}

/// Stands in where a scene has no scheme: its terms are evaluated once.
class EvaluateOnce : public Scheme {
 public:
  explicit EvaluateOnce(Context& context)
      : context_(context), evaluation_(context.evaluation({.stage = "terms"})) {
    define_wendland(context, "radius / 2");
    hold_other_fluids(context, {});
  }
  void start() override { start_hydrostatic(context_); }
  double time_step() const override { return std::numeric_limits<double>::infinity(); }
  void step(double step) override { evaluation_.run(context_.time, step); }

 private:
  Context& context_;
  Evaluation& evaluation_;
};

/// All rates are evaluated first, so each field that has one takes a forward Euler step. The position then
/// moves with the new velocity, which makes that pair alone semi-implicit.
class Integrate : public Scheme {
 public:
  Integrate(Context& context, const Options& options)
      : context_(context), longest_step_(options.real("time_step")) {
    define_wendland(context, "radius / 2");
    for (Group* group : context.select(options)) {
      if (group->kind() != GroupKind::wall && !context.solids().moves(*group))
        add_motion(*group, options.where());
    }
    hold_other_fluids(context, moving_);
    // There is no speed of sound to compare with, so only a speed of over 1000 km/s counts as a runaway.
    set_energy_model(context, {moving_, "dot(i.velocity, i.velocity) / 2", 1e12});
    context.add_term({.name = "gravity",
                      .stage = "integrate",
                      .groups = moving_,
                      .passes = {{.before = {"i.acceleration += gravity"}}}});
  }

  void prepare() override {
    EvaluationPlan plan{.stage = "integrate"};
    for (Group* group : context_.groups) {
      const bool moves = std::ranges::count(moving_, group) > 0;

      std::string statements;
      for (const Field* field : group->fields()) {
        const std::string& rate = field->declaration().rate;
        if (!rate.empty()) statements += compensated_addition(*group, *field, "dt * i." + rate);
      }
      if (moves) statements += compensated_addition(*group, group->position(), "dt * i.velocity");
      plan.after.push_back({{group}, statements});
    }
    evaluation_ = &context_.evaluation(std::move(plan));
  }

  void start() override { start_hydrostatic(context_); }
  void keep(const State& state) override { state.keep("terms_limit", terms_limit_); }
  double time_step() const override { return std::min(longest_step_, terms_limit_); }

  void step(double step) override {
    terms_limit_ = evaluation_->run(context_.time - step, step).time_step_limit;
    // A term's `step` may have changed the velocity since the move, so the search measures the moves itself.
    for (Group* group : moving_) group->position().edit();
  }

 private:
  void add_motion(Group& group, const Location& where) {
    moving_.push_back(&group);
    if (group.kind() != GroupKind::points) return;
    group.declare({.name = "velocity",
                   .type = FieldType::vector,
                   .unit = "m/s",
                   .rate = "acceleration",
                   .where = where});
    group.declare({.name = "acceleration",
                   .type = FieldType::vector,
                   .unit = "m/s2",
                   .role = FieldRole::rate,
                   .where = where});
    const std::optional<double>& spacing = context_.world.spacing;
    group.declare({.name = "mass", .unit = "kg", .where = where})
        .fill({group.rest_density && spacing ? *group.rest_density * std::pow(*spacing, group.dimensions())
                                             : 1});
  }

  Context& context_;
  Groups moving_;
  double longest_step_;
  double terms_limit_ = std::numeric_limits<double>::infinity();
  Evaluation* evaluation_ = nullptr;
};

}  // namespace

void add_integrate(Registry& registry) {
  registry.make_default_scheme = [](Context& context) { return std::make_unique<EvaluateOnce>(context); };
  registry.add(StageType{
      .name = "integrate",
      .doc =
          "A plain scheme. `velocity` and `position` go by semi-implicit Euler: the position moves with the "
          "new "
          "velocity. Every other field that has a rate goes by forward Euler, with the rates of the step's "
          "start, "
          "so an oscillation between such fields grows. Its groups move and feel gravity. It gives points "
          "`velocity`, `acceleration` and `mass`: the group's density times spacing^dimensions, or else 1.",
      .parameters = {{.name = "time_step",
                      .doc = "The longest step; terms may shorten it.",
                      .unit = "s",
                      .positive = true},
                     groups_parameter()},
      .make = construct<Integrate>,
      .phase = Phase::scheme,
      .runs_split = true});
}

}  // namespace sphagnum
