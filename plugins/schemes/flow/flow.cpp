// What flow.yaml cannot say in formulas: the true shapes, the choice of the sound speed, and the review of a
// scene.
#include <fmt/format.h>

#include <cmath>
#include <sphagnum/diagnosis.hpp>
#include <sphagnum/internal/levels.hpp>
#include <sphagnum/internal/scheme_variant.hpp>
#include <sphagnum/internal/true_shape.hpp>
#include <sphagnum/support/liquid_scheme.hpp>
#include <sphagnum/support/review.hpp>

#include "built_in_plugins.hpp"
#include "deformables/deformables.hpp"
#include "embedded/plugins/schemes/flow/continuity.yaml.hpp"
#include "embedded/plugins/schemes/flow/equation_of_state.yaml.hpp"
#include "embedded/plugins/schemes/flow/flow.yaml.hpp"
#include "embedded/plugins/schemes/flow/flow_of_solids.yaml.hpp"
#include "embedded/plugins/schemes/flow/neighborhood.yaml.hpp"
#include "embedded/plugins/schemes/flow/no_slip.yaml.hpp"
#include "embedded/plugins/schemes/flow/noise_damping.yaml.hpp"
#include "embedded/plugins/schemes/flow/phases/bubble_drag.yaml.hpp"
#include "embedded/plugins/schemes/flow/phases/density_anchor.yaml.hpp"
#include "embedded/plugins/schemes/flow/phases/interface_place.yaml.hpp"
#include "embedded/plugins/schemes/flow/phases/local_sound.yaml.hpp"
#include "embedded/plugins/schemes/flow/phases/mirrored_continuity.yaml.hpp"
#include "embedded/plugins/schemes/flow/phases/mirrored_pressure_force.yaml.hpp"
#include "embedded/plugins/schemes/flow/phases/phases.yaml.hpp"
#include "embedded/plugins/schemes/flow/phases/pressure_on_walls.yaml.hpp"
#include "embedded/plugins/schemes/flow/phases/spreading_everywhere.yaml.hpp"
#include "embedded/plugins/schemes/flow/phases/worst_nearby.yaml.hpp"
#include "embedded/plugins/schemes/flow/pressure_diffusion.yaml.hpp"
#include "embedded/plugins/schemes/flow/pressure_force.yaml.hpp"
#include "embedded/plugins/schemes/flow/pressure_slope.yaml.hpp"
#include "embedded/plugins/schemes/flow/seepage.yaml.hpp"
#include "embedded/plugins/schemes/flow/sound_damping.yaml.hpp"
#include "embedded/plugins/schemes/flow/spreading.yaml.hpp"
#include "embedded/plugins/schemes/flow/strain.yaml.hpp"
#include "embedded/plugins/schemes/flow/summed_gravity.yaml.hpp"
#include "embedded/plugins/schemes/flow/viscous_gain.yaml.hpp"
#include "embedded/plugins/schemes/flow/wall_contact.yaml.hpp"
#include "embedded/plugins/schemes/flow/wall_distance.yaml.hpp"
#include "embedded/plugins/schemes/flow/wall_pressure.yaml.hpp"
#include "embedded/plugins/schemes/flow/wall_release.yaml.hpp"
#include "embedded/plugins/schemes/gravity.yaml.hpp"
#include "embedded/plugins/support/smoothing_kernels/wendland.yaml.hpp"
#include "fluids.hpp"
#include "levels/flow_levels.hpp"
#include "speed_watch.hpp"

namespace sphagnum {
namespace {

/// At Mach 0.1, a blow on a wall compresses the fluid there by 10 % for a moment, as it should.
constexpr std::size_t particles_for_each_stray = 10;
/// Mercury under air is within it.
constexpr double greatest_density_ratio = 2e4;

void declare_faces(const Context& context, const Groups& fluids, const Location& where) {
  // With no solid, the parts that name these fields are checked against the fluids.
  const Groups solids = context.select({{"wall"}, {"body"}});
  const FieldRole role = solids.empty() ? FieldRole::scratch : FieldRole::state;
  double number = 0;
  for (Group* group : solids.empty() ? fluids : solids) {
    group->declare(
        {.name = wall_normal_name, .type = FieldType::vector, .unit = "1", .role = role, .where = where});
    group->declare({.name = wall_depth_name, .unit = "m", .role = role, .where = where});
    group->declare(
        {.name = wall_spin_name, .type = FieldType::vector, .unit = "rad/s", .role = role, .where = where});
    group->declare({.name = "solid_number", .type = FieldType::integer, .role = role, .where = where})
        .fill({++number});
  }
}

class Flow : public LiquidScheme {
 public:
  Flow(Context& context, const Options& options, const SchemeRecipe& recipe)
      : LiquidScheme(context, options, recipe, particles_for_each_stray),
        is_estimated_(options.real("speed") == 0 && options.real("sound_speed") == 0),
        speed_watch_(context, moved()) {
    if (options.real("speed") > 0 && options.real("sound_speed") > 0)
      throw InputError(options.where("sound_speed"),
                       "'sound_speed' stands in place of 'speed'; leave one out");
    fill_true_shapes(context);
    limit_step_by_own_states(context, moved(), where_);
    declare_faces(context, moved(), where_);
    // Other stages look at the sound speed before the groups are filled.
    if (is_estimated_) set_speed(1);
    std::erase(adjustable_parameters, "speed");
  }

  void prepare() override {
    LiquidScheme::prepare();
    respect_replaced_states(context_, moved());
  }

  void fit_to_scene() override {
    if (!is_estimated_) return;
    if (const Context* scene = scene_of(context_))
      return set_speed(Formula({scene->definitions.at("sound_speed")}, {}).evaluate()[0] / 10);
    const auto [speed, cause] = expected_speed(context_, moved(), definition("background_pressure"));
    if (speed == 0 && context_.world.end_time > context_.world.start_time) {
      throw InputError(
          where_,
          "no height, velocity, opening or motion in this scene tells how fast the fluid will go; give "
          "the greatest speed that you expect, as in the stage 'flow: {speed: 1}'");
    }
    if (speed == 0) return;
    set_speed(speed);
    context_.log(
        LogLevel::info,
        fmt::format("{}: flow expects a speed of {:.3g} m/s, from {}, and takes a sound speed of {:.3g} m/s",
                    where_.text(), speed, cause, sound_speed()));
  }

  void review() override {
    LiquidScheme::review();
    // A particle of fluid keeps half a spacing from the face, so it never reaches the last layer of the
    // support.
    review_liquid(context_, moved(), sound_speed(), *context_.support - *context_.world.spacing,
                  greatest_density_ratio, where_);
    review_other_stages();
  }

  void keep(const State& state) override {
    LiquidScheme::keep(state);
    speed_watch_.keep(state.part("speed_watch"));
    // A run that goes on for longer would estimate another speed, and its pressures would jump.
    if (!is_estimated_ || (state.is_restoring() && !state.has("speed"))) return;
    double speed = speed_;
    state.keep("speed", speed);
    if (speed != speed_) set_speed(speed);
  }

  void step(double step) override {
    LiquidScheme::step(step);
    speed_watch_.look(greatest_speed(), sound_speed());
  }

 private:
  void set_speed(double speed) { parameter_changed("speed", {speed_ = speed}); }

  void review_other_stages() const {
    std::set<std::string> seen;
    for (const Term& term : terms_of(context_)) {
      if (term.stage == "shifting" && definition("background_pressure") > 0)
        throw InputError(
            term.where,
            "flow spreads its particles itself, and 'shifting' would upset its atmosphere; leave it out");
      const bool is_spare = term.stage == "artificial_viscosity" || term.stage == "density_diffusion" ||
                            term.stage == "shifting";
      if (!is_spare || !seen.insert(term.stage).second) continue;
      context_.log(
          LogLevel::warning,
          fmt::format("{}: flow needs no '{}', which only adds to its errors; leave it out, or choose the "
                      "scheme wcsph",
                      term.where.text(), term.stage));
    }
  }

  std::string advice() const override {
    return density_contrast(moved(), greatest_density_ratio)
        .value_or("Give flow a higher 'speed', or a stiff term a 'time_step'");
  }

  bool is_estimated_;
  double speed_ = 0;
  SpeedWatch speed_watch_;
};

std::unique_ptr<Scheme> make_without_fluid(Context& context, const Options& options) {
  if (context.select({{"wall"}, {"body"}}).empty()) {
    throw InputError(options.where(),
                     "flow moves fluids, walls and bodies, and this scene has none; for points, take the "
                     "scheme integrate");
  }
  fill_true_shapes(context);
  static const StageType type = scheme_stage(embedded::flow_of_solids_yaml);
  const World& world = context.world;
  // A body that falls from rest takes 500 steps for its first spacing, since its contacts creep and brake in
  // proportion to the step.
  const double gravity = std::hypot(world.gravity[0], world.gravity[1], world.gravity[2]);
  const double duration = world.end_time - world.start_time;
  const bool deforms = !context.of_kind(GroupKind::deformable).empty();
  if (deforms) declare_faces(context, {}, options.where());
  const double falls = deforms && context.of_kind(GroupKind::body).empty() ? 10 : 500;
  const double step =
      std::min(duration > 0 ? duration / 1000 : 1, std::sqrt(2 * *world.spacing / gravity) / falls);
  Setting keys = yaml(fmt::format("{{longest_step: {}}}", step));
  keys.text.where = options.where();
  auto scheme = std::make_unique<WithDeformables<ProgramScheme>>(
      context, Options(keys, type.parameters, world.constants, type.name), *type.recipe);
  // The step is no key of the stage.
  scheme->adjustable_parameters.clear();
  return scheme;
}

}  // namespace

void add_flow(Registry& registry) {
  using namespace embedded;
  StageType type = scheme_stage(
      flow_yaml, {continuity_yaml,     equation_of_state_yaml,  neighborhood_yaml,   no_slip_yaml,
                  noise_damping_yaml,  pressure_diffusion_yaml, pressure_force_yaml, pressure_slope_yaml,
                  seepage_yaml,        sound_damping_yaml,      spreading_yaml,      strain_yaml,
                  summed_gravity_yaml, viscous_gain_yaml,       wall_contact_yaml,   wall_distance_yaml,
                  wall_pressure_yaml,  wall_release_yaml,       gravity_yaml,        wendland_yaml},
      [](Context& context, const Options& options, const SchemeRecipe& recipe) -> std::unique_ptr<Scheme> {
        if (context.of_kind(GroupKind::fluid).empty()) return make_without_fluid(context, options);
        const bool has_phases = describe_fluids(context, options);
        auto flow = std::make_unique<WithDeformables<Flow>>(
            context, options, has_phases ? variant_of(context, recipe) : recipe);
        prepare_for_levels(context, has_phases, options.where());
        return flow;
      });
  add_variant(type, phases_yaml,
              {interface_place_yaml, local_sound_yaml, mirrored_continuity_yaml, mirrored_pressure_force_yaml,
               pressure_on_walls_yaml, spreading_everywhere_yaml, worst_nearby_yaml, density_anchor_yaml,
               bubble_drag_yaml});
  registry.add(std::move(type));
}

}  // namespace sphagnum
