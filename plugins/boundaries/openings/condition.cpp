#include "condition.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ranges>
#include <sphagnum/internal/group_notes.hpp>
#include <sphagnum/internal/true_shape.hpp>
#include <utility>

#include <sphagnum/support/compensated.hpp>
#include <sphagnum/support/vectors.hpp>
#include "embedded/plugins/boundaries/openings/given_pressure.yaml.hpp"
#include "embedded/plugins/boundaries/openings/given_velocity.yaml.hpp"
#include "embedded/plugins/boundaries/openings/opening_density.yaml.hpp"
#include "embedded/plugins/boundaries/openings/opening_load.yaml.hpp"
#include "embedded/plugins/boundaries/openings/opening_samples.yaml.hpp"

namespace sphagnum {
namespace {

std::vector<std::string> place_and_time(const World& world) {
  std::vector<std::string> names = axis_names(world.dimensions);
  names.emplace_back("t");
  return names;
}

Term::Value truth(bool is_true) { return {ParameterType::boolean, {is_true ? 1.0 : 0.0}}; }

void refuse_unless_carried(const Field& field, const Location& where) {
  const std::string& name = field.name();
  if (field.declaration().role == FieldRole::state && name != "id" && name != "position" &&
      name != "velocity" && name != "density" && name != "pressure")
    return;
  throw InputError(
      where,
      fmt::format(
          "'{}' is not a field that the fluid merely carries, such as a dye; take it out of 'fields'{}", name,
          name == "velocity" || name == "pressure" ? ", and give it to the stage itself" : ""));
}

}  // namespace

Condition::Condition(Context& context, const Options& options, std::string stage, const Layers& layers,
                     const Vector& inward)
    : context_(context), options_(options), stage_(std::move(stage)), layers_(layers), inward_(inward) {
  const bool has_velocity = options.has("velocity");
  if (options.has("pressure") && (has_velocity || has_level())) {
    throw InputError(options.where("pressure"),
                     fmt::format("'pressure' cannot stand beside '{}', from which it follows; leave one out",
                                 has_velocity ? "velocity" : layers.key()));
  }
  if (stage_ == "inlet" && !has_velocity && !options.has("pressure") && !has_level())
    throw InputError(options.where(), "an inlet needs a 'velocity', a 'pressure' or a 'level'");
  if (has_level() && length(context.world.gravity) == 0)
    throw InputError(options.where(layers_.key()),
                     "a 'level' needs the scene's 'gravity'; without it, give a 'pressure'");
  if (options.has("reservoir") && has_velocity)
    throw InputError(options.where("reservoir"), "'reservoir' has no effect beside 'velocity'; leave it out");
}

double Condition::definition(const char* name) const {
  return Formula({context_.definitions.at(name)}, {}).evaluate()[0];
}

Term::Value Condition::value_of(const char* key, ParameterType type) const {
  Term::Value value{type, options_.numbers(key)};
  if (value.numbers.empty()) value.formulas = options_.names(key);
  return value;
}

Term Condition::term_for(Source file, Buffer& buffer) const {
  Term term = context_.read_term(file);
  term.stage = stage_;
  term.where = options_.where();
  term.groups = {&buffer.particles};
  // The fluid has no use for them.
  for (const FieldDeclaration& field : std::exchange(term.fields, {})) buffer.particles.declare(field);
  term.parameters["inward"] = {ParameterType::vector,
                               {inward_.begin(), inward_.begin() + context_.world.dimensions}};
  return term;
}

Term Condition::load_on(Buffer& buffer, bool has_other_fluids) const {
  Term term = term_for(embedded::opening_load_yaml, buffer);
  if (!has_level()) return term;
  term.parameters["depth"] = {.formulas = {depth()}};
  term.parameters["has_layers"] = truth(has_other_fluids && layers_.is_decided());
  term.parameters["liquid_load"] = {.formulas = {layers_.load()}};
  return term;
}

void Condition::impose(std::span<Buffer* const> buffers) const {
  const bool has_velocity = options_.has("velocity");
  for (Buffer* buffer : buffers) {
    Term samples = term_for(embedded::opening_samples_yaml, *buffer);
    samples.from.clear();
    for (const Buffer* source : buffers) {
      // Air would not bear the pressure of the water beside it.
      if (!fills_true_shapes(context_) || source->fluid.rest_density == buffer->fluid.rest_density)
        samples.from.insert(samples.from.end(), {&source->fluid, &source->particles});
    }
    context_.add_term(std::move(samples));
    Term given =
        term_for(has_velocity ? embedded::given_velocity_yaml : embedded::given_pressure_yaml, *buffer);
    if (has_velocity) given.parameters["velocity"] = value_of("velocity", ParameterType::vector);
    given.parameters["pressure"] = options_.has("pressure")
                                       ? value_of("pressure", ParameterType::real)
                                       : Term::Value{.numbers = {definition("background_pressure")}};
    const GroupNotes& notes = notes_on(context_, buffer->fluid);
    if (notes.own_state && notes.own_state->sound_speed)
      given.parameters["own_sound_speed"] = {.numbers = {*notes.own_state->sound_speed}};
    given.parameters["has_level"] = truth(has_level() && !notes.is_gas);
    given.parameters["is_mirrored"] = truth(options_.has("pressure") && fills_true_shapes(context_));
    given.parameters["is_jet"] = truth(fills_true_shapes(context_) && length(context_.world.gravity) > 0 &&
                                       !notes.is_gas && !options_.has("pressure") && !has_level());
    given.parameters["reservoir"] =
        truth(options_.has("reservoir") ? options_.boolean("reservoir") : !options_.has("pressure"));
    // The particles keep to their columns, whatever velocity they show.
    Term move = given;
    move.name = stage_;
    move.step = {compensated_addition(buffer->particles, buffer->particles.position(),
                                      "dt * dot(i.velocity, inward) * inward")};
    buffer->updates = {move, load_on(*buffer, buffers.size() > 1), given,
                       term_for(embedded::opening_density_yaml, *buffer)};
  }
}

void Condition::impose_fields(std::span<Buffer* const> buffers) const {
  const World& world = context_.world;
  const Setting& given = options_.setting("fields");
  for (std::size_t k = 0; k < given.keys.size(); ++k) {
    const Text& name = given.keys[k];
    refuse_unless_carried(buffers[0]->fluid.field(name.value, name.where), name.where);
    for (Buffer* buffer : buffers) {
      const Field* field = buffer->fluid.find(name.value);
      if (field == nullptr) continue;
      const FieldType type = field->declaration().type;
      Term term = buffer->updates[0];
      term.aliases["carried"] = name.value;
      term.parameters["given"] = {
          .type = type == FieldType::vector   ? ParameterType::vector
                  : type == FieldType::matrix ? ParameterType::matrix
                                              : ParameterType::real,
          .formulas = component_formulas(given.items[k], static_cast<std::size_t>(field->components()),
                                         world.constants, place_and_time(world), name.value)};
      // What flows out keeps its own values. So does what rests at an outlet.
      term.step = {
          fmt::format("i.carried = dot(i.velocity, inward) {} 0 ? {} : i.carried",
                      stage_ == "inlet" ? ">=" : ">", type == FieldType::integer ? "round(given)" : "given"),
          name.where};
      buffer->updates.push_back(std::move(term));
    }
  }
}

void Condition::set_length(Buffer& buffer, double length) const {
  // With the time that sound takes for it, the slowest echo dies within about one period (Selle et al. 2004).
  if (Field* memory = buffer.particles.find("opening_memory"))
    memory->fill({length / definition("sound_speed")});
}

void Condition::set_atmosphere(std::span<Buffer* const> buffers, const Group& gas, double top) {
  // A given pressure has the atmosphere in it.
  if (options_.has("pressure")) return;
  atmosphere_ = &gas;
  for (Buffer* buffer : buffers) {
    buffer->particles.field("opening_gas_density").fill({*gas.rest_density});
    buffer->particles.field("opening_gas_top").fill({top});
  }
}

std::vector<double> Condition::evaluate(const Text& formula, std::span<const Vector> points,
                                        double time) const {
  const World& world = context_.world;
  std::vector<double> variables;
  for (const Vector& point : points) {
    for (std::size_t axis = 0; axis < world.axes(); ++axis)
      variables.push_back(point[axis] + world.origin.at(axis));
    variables.push_back(time);
  }
  return Formula(formula, world.constants, place_and_time(world)).evaluate(variables);
}

void Condition::review_order_of_layers(std::span<const Vector> points, double time) const {
  const std::span<const Layers::Layer> stack = layers_.stack();
  for (std::size_t k = 1; k < stack.size(); ++k) {
    const Text& level = stack[k].level;
    const Text thickness{fmt::format("({}) - ({})", level.value, stack[k - 1].level.value), level.where};
    if (std::ranges::none_of(evaluate(thickness, points, time), [](double value) { return value < 0; }))
      continue;
    throw InputError(
        level.where,
        fmt::format("at t = {:g} s the level of '{}' is below that of the denser '{}'; each is the "
                    "height of a top in the scene, and not a thickness",
                    time, stack[k].fluid->name(), stack[k - 1].fluid->name()));
  }
}

void Condition::review(std::span<const Vector> points) const {
  const World& world = context_.world;
  constexpr int moments = 16;
  double speed = 0;
  double depth = -std::numeric_limits<double>::infinity();
  const auto formulas_of = [&](const std::string& key) {
    std::vector<Text> levels;
    std::ranges::transform(layers_.stack(), std::back_inserter(levels), &Layers::Layer::level);
    return key == "level" ? levels : options_.has(key) ? options_.names(key) : std::vector<Text>{};
  };
  for (const std::string key : {"velocity", "pressure", "level"}) {
    for (const Text& formula : formulas_of(key)) {
      for (int k = 0; k <= moments; ++k) {
        const double time = std::lerp(world.start_time, world.end_time, static_cast<double>(k) / moments);
        if (key == "level") review_order_of_layers(points, time);
        for (const double value :
             evaluate(key == "level" ? depth_below(world, formula) : formula, points, time)) {
          if (key == "level") depth = std::max(depth, value);
          if (key == "velocity") speed = std::max(speed, std::abs(value));
          if (std::isfinite(value)) continue;
          throw InputError(formula.where,
                           fmt::format("'{}' must be finite in the opening and just beyond it, but at t = "
                                       "{:g} s it is not; guard the formula with max() or abs()",
                                       key, time));
        }
      }
    }
  }
  // An outlet may well lie a little above its tailwater.
  if (has_level() && depth < (stage_ == "inlet" ? 0 : -20 * *world.spacing)) {
    context_.log(LogLevel::warning, fmt::format("{}: this 'level' stays {:.3g} m or more below the opening; "
                                                "it is a height in the scene, and not a depth",
                                                options_.where(layers_.key()).text(), -depth));
  }
  const double wave_speed = std::sqrt(length(world.gravity) * std::max(depth, 0.0));
  if (std::max(speed, wave_speed) <= 0.2 * definition("sound_speed")) return;
  const bool is_deep = wave_speed > speed;
  context_.log(
      LogLevel::warning,
      fmt::format("{}: at {} the fluid is noticeably compressed; raise 'sound_speed' to {:.3g}",
                  options_.where(is_deep ? layers_.key() : "velocity").text(),
                  is_deep ? fmt::format("a depth of {:.3g} m", depth) : fmt::format("{:.3g} m/s", speed),
                  10 * std::max(speed, wave_speed)));
}

double Condition::expected_speed(std::span<const Vector> points, double floor, double density) const {
  const World& world = context_.world;
  constexpr int moments = 64;
  double greatest = 0;
  for (int moment = 0; moment <= moments && !points.empty(); ++moment) {
    // At uneven times, so that no period can hide between them.
    const double time =
        std::lerp(world.start_time, world.end_time, std::pow(static_cast<double>(moment) / moments, 1.3));
    const std::vector<double> zeros(points.size());
    const std::vector<double> depths = has_level() ? evaluate(depth(), points, time) : zeros;
    const std::vector<double> pressures =
        options_.has("pressure") ? evaluate(options_.text("pressure"), points, time) : zeros;
    std::vector<double> squares(points.size());
    for (const Text& formula : options_.has("velocity") ? options_.names("velocity") : std::vector<Text>{}) {
      const std::vector<double> values = evaluate(formula, points, time);
      for (std::size_t k = 0; k < values.size(); ++k)
        squares[k / (values.size() / points.size())] += values[k] * values[k];
    }
    const double background = options_.has("pressure") ? definition("background_pressure") : 0;
    for (std::size_t k = 0; k < points.size(); ++k) {
      const bool may_fall = has_level() ? depths[k] > 0 : stage_ == "inlet";
      const double fall = may_fall ? depths[k] + std::max(dot(points[k], world.up()) - floor, 0.0) : 0;
      const double square =
          squares[k] + 2 * length(world.gravity) * fall + 2 * std::abs(pressures[k] - background) / density;
      // `review` refuses a formula that is not finite.
      if (depths[k] >= 0 && std::isfinite(square)) greatest = std::max(greatest, square);
    }
  }
  return std::sqrt(greatest);
}

std::vector<double> Condition::inflows(std::span<const Vector> points, double time) const {
  std::vector<double> speeds(points.size());
  if (points.empty()) return speeds;
  std::vector<double> depths(points.size(), 1);
  if (has_level()) depths = evaluate(depth(), points, time);
  std::size_t axis = 0;
  // One formula for the vector, or one for each of its parts.
  for (const Text& formula : options_.names("velocity")) {
    const std::vector<double> values = evaluate(formula, points, time);
    const std::size_t components = values.size() / points.size();
    for (std::size_t k = 0; k < values.size(); ++k) {
      if (depths[k / components] > 0) speeds[k / components] += values[k] * inward_.at(axis + k % components);
    }
    axis += components;
  }
  return speeds;
}

double Condition::inward_speeds(std::span<const Vector> points, double time) const {
  double sum = 0;
  for (const double speed : inflows(points, time)) sum += speed;
  return sum;
}

double Condition::summed_flow(std::span<const Vector> points, double time, const Group& fluid) const {
  const std::vector<double> speeds = inflows(points, time);
  const bool has_layers = layers_.stack().size() > 1 && !points.empty();
  const std::vector<const Group*> fluids =
      has_layers ? fluids_beyond(points, time) : std::vector(points.size(), &fluid);
  double sum = 0;
  for (std::size_t k = 0; k < points.size(); ++k) sum += fluids[k] == &fluid ? std::abs(speeds[k]) : 0;
  return sum;
}

std::vector<Condition::Supply> Condition::supply(std::span<const Vector> points) const {
  std::vector<Supply> supplies(points.size(), Supply::always);
  if (has_level()) {
    std::ranges::transform(evaluate(depth(), points, context_.time), supplies.begin(), [&](double depth) {
      return depth > 0 || atmosphere_ != nullptr ? Supply::always : Supply::none;
    });
  } else if (stage_ == "outlet" && atmosphere_ == nullptr) {
    // Under gravity, an outlet with no pressure behind it has air there.
    const bool is_outfall = !options_.has("velocity") && length(context_.world.gravity) > 0;
    std::ranges::fill(supplies, is_outfall ? Supply::none : Supply::backflow);
    if (!options_.has("pressure")) return supplies;
    const std::vector<double> pressures = evaluate(options_.text("pressure"), points, context_.time);
    const double background = definition("background_pressure");
    for (std::size_t k = 0; k < points.size(); ++k) {
      if (pressures[k] > background) supplies[k] = Supply::always;
    }
  }
  return supplies;
}

std::vector<const Group*> Condition::fluids_beyond(std::span<const Vector> points, double time) const {
  const bool is_one_fluid = layers_.is_decided() && !has_level();
  std::vector<const Group*> fluids(points.size(), is_one_fluid ? layers_.fluids()[0] : atmosphere_);
  for (const auto& [fluid, level] : layers_.stack() | std::views::reverse) {
    const std::vector<double> depths = evaluate(depth_below(context_.world, level), points, time);
    for (std::size_t k = 0; k < points.size(); ++k) fluids[k] = depths[k] > 0 ? fluid : fluids[k];
  }
  return fluids;
}

}  // namespace sphagnum
