#include "term_scope.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include <sphagnum/internal/solid_mover.hpp>
#include "adapters/buffers.hpp"

namespace sphagnum {
namespace {

using formula::Expression;
using formula::Kind;
using formula::Operation;
using formula::Rank;

constexpr std::array pair_names{"r", "r2", "distance", "w", "grad_w"};

std::string only_in_pair(Part part) {
  const char* text = "is known only in 'pair', where there is a neighbour";
  if (part != Part::step && part != Part::start) return text;
  return fmt::format("{}; '{}' has no neighbours", text, part == Part::step ? "step" : "start");
}

bool uses_name(const Expression& expression, const std::string& name) {
  bool is_used = false;
  formula::walk(expression, [&](const Expression& part) { is_used = is_used || part.word == name; });
  return is_used;
}

}  // namespace

Rank rank_of(const Field& field) {
  if (field.declaration().type == FieldType::vector) return Rank::vector;
  return field.declaration().type == FieldType::matrix ? Rank::matrix : Rank::scalar;
}

Kind kind_of(const Field& field) { return is_real(field.scalar()) ? Kind::real : Kind::integer; }

formula::Value unknown_value(formula::Graph& graph, const Field& field, std::uint8_t varies) {
  formula::Value value{rank_of(field), {}};
  for (int k = 0; k < field.components(); ++k) {
    const std::optional<int> axis = value.rank == Rank::vector ? std::optional(k) : std::nullopt;
    value.parts.push_back({&graph, graph.input(kind_of(field), varies, axis)});
  }
  return value;
}

TermScope::TermScope(formula::Graph& of_graph, const Context& context, const Term& term, Part part,
                     Particle self, Particle neighbor, formula::NodeId time, formula::NodeId step)
    : Scope(of_graph, context.world.dimensions,
            context.world.real == Scalar::float32 ? std::numeric_limits<float>::epsilon()
                                                  : std::numeric_limits<double>::epsilon()),
      context_(context),
      term_(term),
      part_(part),
      self_(std::move(self)),
      neighbor_(std::move(neighbor)),
      time_{&of_graph, time},
      step_{&of_graph, step} {}

std::vector<std::string> TermScope::other_names() const {
  std::vector<std::string> names{"t", "radius", "spacing", "gravity"};
  for (const auto& entry : term_.parameters) names.push_back(entry.first);
  for (const auto& entry : context_.definitions) names.push_back(entry.first);
  if (part_ == Part::pair) names.insert(names.end(), pair_names.begin(), pair_names.end());
  return names;
}

formula::Value TermScope::unknown_name(const Expression& name) {
  const std::string& word = name.word;
  const auto refuse = [&](const std::string& why) {
    throw InputError(name.where, fmt::format("'{}' {}", word, why));
  };
  if (const auto found = term_.parameters.find(word); found != term_.parameters.end())
    return parameter(found->second, name.where);
  if (word == "t") return time_;
  if (word == "gravity") return constants(Rank::vector, std::span(context_.world.gravity).first(dimensions));
  if (word == "radius") return constant(radius());
  if (word == "spacing") {
    if (!context_.world.spacing) refuse("is not set; give the scene a 'spacing'");
    return constant(*context_.world.spacing);
  }
  if (word == "dt") {
    if (part_ != Part::step && !is_update())
      refuse("is known only in 'step'; elsewhere give a rate, which the scheme integrates");
    return step_;
  }
  if (std::ranges::count(pair_names, word) > 0) {
    if (part_ != Part::pair) refuse(only_in_pair(part_));
    return pair_value(name);
  }
  if (word == "kernel" || word == "kernel_slope")
    refuse("is a function of the distance; write " + word + "(d)");
  if (word == "h" || word == "sound_speed" || word == "background_pressure" ||
      context_.definitions.contains(word)) {
    return definition(word, name.where);
  }
  if (word == "i" || word == "j")
    refuse("is a particle; name one of its fields, as in " + word + ".position");
  if (self_.group->find(word) != nullptr)
    refuse(fmt::format("is a field; write i.{0}, or j.{0} for the neighbour's", word));
  if (word == "x" || word == "y" || word == "z") refuse("is not known in a term; write i.position." + word);
  for (const Pass& pass : term_.passes) {
    for (const Text* block : {&pass.before, &pass.pair, &pass.after}) {
      if (block->value.find("let " + word + " ") == std::string::npos) continue;
      refuse(
          "is not known here: a 'let' holds from the next line to the end of its own block; keep a value for "
          "later blocks in a scratch field");
    }
  }
  return Scope::unknown_name(name);
}

formula::Value TermScope::parameter(const Term::Value& value, const Location& where) {
  const Rank rank = value.type == ParameterType::vector   ? Rank::vector
                    : value.type == ParameterType::matrix ? Rank::matrix
                                                          : Rank::scalar;
  if (value.formulas.empty()) {
    const bool is_whole = value.type == ParameterType::integer || value.type == ParameterType::boolean;
    return is_whole ? constant(value.numbers[0], Kind::integer) : constants(rank, value.numbers);
  }
  Scope scene(graph, context_.world.dimensions, epsilon);
  scene.add(context_.world.constants);
  scene.values["t"] = time_;
  const Value position = from_zero(self_.read(self_.group->position(), where));
  for (std::size_t axis = 0; axis < dimensions; ++axis)
    scene.values[axis_names(3)[axis]] = position.parts[axis];
  Value result{rank, {}};
  for (const Text& text : value.formulas) {
    std::ranges::copy(scene.lower(formula::parse_expression(text)).parts, std::back_inserter(result.parts));
  }
  return result;
}

double TermScope::radius() {
  if (term_.radius.empty()) {
    if (context_.support) return *context_.support;
    throw InputError(
        term_.where,
        fmt::format("'{}' needs a 'radius', since the scene has no scheme with a kernel, such as wcsph",
                    term_.name));
  }
  if (is_finding_radius_)
    throw InputError(term_.radius.where, "the radius depends on itself; without a kernel, h is half of it");
  TermScope fresh(graph, context_, term_, Part::before, self_, {}, time_.id, step_.id);
  fresh.is_finding_radius_ = true;
  const std::optional<double> value =
      graph.constant_of(fresh.lower_number(formula::parse_expression(term_.radius)).id);
  if (!value || !(*value > 0) || !std::isfinite(*value)) {
    throw InputError(term_.radius.where,
                     "the radius must be a number above zero, the same for all particles and times");
  }
  return *value;
}

formula::Number TermScope::definition(const std::string& name, const Location& where,
                                      std::optional<Number> distance) {
  const auto found = context_.definitions.find(name);
  if (found == context_.definitions.end()) {
    throw InputError(
        where, fmt::format("'{}' is not known in this scene; it comes from a scheme such as wcsph", name));
  }
  const Expression expression = formula::parse_expression({found->second});
  Scope scope(graph, context_.world.dimensions, epsilon);
  if (distance) scope.values["d"] = *distance;
  if (uses_name(expression, "radius")) scope.values["radius"] = constant(radius());
  if (name != "h" && uses_name(expression, "h")) scope.values["h"] = definition("h", where);
  return scope.lower_number(expression);
}

formula::Number TermScope::kernel(const std::string& name, Number distance, const Location& where) {
  const double support = context_.support ? *context_.support : radius();
  const Number inside = definition(name, where, distance);
  // The loop itself leaves out neighbours beyond the radius.
  if (part_ == Part::pair && distance.id == squared_distance().apply(Operation::sqrt).id &&
      radius() <= support)
    return inside;
  return (distance < support).choose(inside, constant(0));
}

formula::Value TermScope::separation() {
  Value result = self_.read(self_.group->position(), term_.where);
  const Value other = neighbor_.read(neighbor_.group->position(), term_.where);
  for (std::size_t axis = 0; axis < dimensions; ++axis) {
    const Number direct = result.parts[axis] - other.parts[axis];
    const double period = context_.world.period(axis);
    result.parts[axis] =
        period == 0 ? direct
                    : (period / 2 < direct)
                          .choose(direct - period, (direct < -period / 2).choose(direct + period, direct));
  }
  return result;
}

formula::Number TermScope::squared_distance() {
  const Value r = separation();
  return dot(r.parts, r.parts);
}

formula::Value TermScope::pair_value(const Expression& name) {
  if (name.word == "r") return separation();
  if (name.word == "r2") return squared_distance();
  const Number distance = squared_distance().apply(Operation::sqrt);
  if (name.word == "distance") return distance;
  if (name.word == "w") return kernel("kernel", distance, name.where);
  const Number slope = kernel("kernel_slope", distance, name.where);
  Value gradient = separation();
  for (Number& part : gradient.parts) part = slope * part;
  return gradient;
}

Field& TermScope::find_field(const Group& group, const std::string& name, const Location& where) const {
  const auto alias = term_.aliases.find(name);
  const std::string& actual = alias == term_.aliases.end() ? name : alias->second;
  Field* field = group.find(actual);
  if (field == nullptr || (actual.starts_with('_') && !is_update() && alias == term_.aliases.end())) {
    std::vector<std::string> names{"rest_density", "is_fluid", "is_buffer"};
    for (const Field* other : group.fields()) {
      if (other->declaration().role != FieldRole::internal) names.push_back(other->name());
    }
    throw InputError(
        where, fmt::format("the group '{}' has no field '{}'; {} (A new field is declared under 'fields'. "
                           "The term '{}' is used at {}.)",
                           group.name(), actual, suggestion(actual, names), term_.name, term_.where.text()));
  }
  if (field->declaration().count != 1 || field->declaration().type == FieldType::key) {
    throw InputError(
        where,
        fmt::format("formulas cannot use '{}', which is not one integer, real, vector or matrix", actual));
  }
  return *field;
}

formula::Value TermScope::read(const Particle& particle, Field& field, const Location& where) const {
  Value value = particle.read(field, where);
  return &field != &particle.group->position() || is_update() ? value : from_zero(value);
}

formula::Value TermScope::from_zero(Value position) const {
  for (std::size_t axis = 0; axis < dimensions; ++axis)
    position.parts[axis].id = graph.shift(position.parts[axis].id, context_.world.origin.at(axis));
  return position;
}

std::optional<formula::Value> TermScope::particle_member(const Expression& member) {
  const Expression& owner = member.operands[0];
  if (owner.form != Expression::Form::name || (owner.word != "i" && owner.word != "j")) return {};
  const Particle& particle = owner.word == "i" ? self_ : neighbor_;
  if (particle.group == nullptr) throw InputError(owner.where, "'j' " + only_in_pair(part_));
  if (member.word == "is_buffer")
    return constant(is_buffer(context_, *particle.group) ? 1 : 0, Kind::boolean);
  if (member.word == "is_fluid")
    return constant(particle.group->kind() == GroupKind::fluid ? 1 : 0, Kind::boolean);
  // For built-in terms: a host may set a wall moving at any time.
  if (member.word == "_moves")
    return constant(context_.solids().moves(*particle.group) ? 1 : 0, Kind::boolean);
  if (member.word == "rest_density") {
    if (particle.group->rest_density) return constant(*particle.group->rest_density);
    throw InputError(member.where,
                     fmt::format("the group '{}' has no rest density; give it a 'density' in the scene",
                                 particle.group->name()));
  }
  return read(particle, find_field(*particle.group, member.word, member.where), member.where);
}

std::optional<formula::Value> TermScope::own_function(const Expression& call) {
  if (call.word != "kernel" && call.word != "kernel_slope" && call.word != "gradient") return {};
  if (call.operands.size() != 1)
    throw InputError(call.where,
                     fmt::format("{}() takes 1 argument, not {}", call.word, call.operands.size()));
  const Number argument = lower_number(call.operands[0]);
  if (call.word != "gradient") return kernel(call.word, argument, call.where);
  const Expression& name = call.operands[0];
  if (name.form != Expression::Form::name || values.contains(name.word) ||
      !term_.parameters.contains(name.word)) {
    throw InputError(
        name.where,
        "gradient() takes a parameter that has 'varies: true'; for a field, use the stage 'gradient'");
  }
  Value gradient = self_.read(self_.group->position(), call.where);
  for (Number& part : gradient.parts) part.id = formula::differentiate(graph, argument.id, part.id);
  return gradient;
}

TermScope::Change TermScope::lower_change(const formula::Statement& statement) {
  const std::string& target = statement.target;
  if (target == "rest_density" || target == "is_fluid" || target == "is_buffer") {
    throw InputError(
        statement.where,
        fmt::format("'{}' is read-only, and the same for a whole group; keep a value that changes "
                    "in a field of your own",
                    target));
  }
  if (self_.group->find(target) == nullptr && !term_.aliases.contains(target) &&
      (target == "dt" || std::ranges::count(other_names(), target) > 0)) {
    throw InputError(statement.where,
                     fmt::format("'{}' is read-only, and no field; to give each particle its "
                                 "own, declare a field under 'fields'",
                                 target));
  }
  Field& field = find_field(*self_.group, target, statement.where);
  Change change{field, 0, {}, statement.action, statement.where};
  Rank rank = rank_of(field);
  for (const Expression& member : statement.members) {
    const auto [first, part_rank] = pick(rank, member);
    change.first += first;
    rank = part_rank;
  }
  Value value = lower(statement.value);
  if (value.rank == Rank::scalar && graph.constant_of(value.parts[0].id) == 0.0)
    value = {rank, std::vector(size_of(rank), value.parts[0])};
  if (value.rank != rank) {
    throw InputError(
        statement.where,
        fmt::format("the left side, of '{}', is {}, but the right side is {}; make them alike", field.name(),
                    Value(rank, {constant(0, kind_of(field))}).description(), value.description()));
  }
  for (std::size_t k = 0; k < value.parts.size(); ++k) {
    Number part = value.parts[k];
    if (kind_of(field) == Kind::integer && !graph.is_whole(part.id)) {
      throw InputError(
          statement.where,
          fmt::format("'{}' is an integer, but the right side is a real; use floor() or round(), "
                      "or declare the field real",
                      field.name()));
    }
    part.id = graph.convert(part.id, kind_of(field));
    if (statement.action == Action::subtract) {
      part = -part;
    } else if (&field == &self_.group->position() && statement.action != Action::add && !is_update()) {
      part = part - context_.world.origin.at(change.first + k);
    }
    change.parts.push_back(part);
  }
  if (change.action == Action::subtract) change.action = Action::add;
  return change;
}

std::optional<TermScope::Change> TermScope::push_on_body(const Change& change) const {
  Group& body = *self_.group;
  Field* applied = body.find(applied_acceleration_name);
  if (applied == nullptr) return {};
  Change push{*applied, change.first, change.parts, change.action, change.where};
  if (part_ != Part::pair) return push;
  // Where the term pushes both particles of a pair, the body has its part already, as the reaction.
  if (neighbor_.group->find(reaction_field_name(body)) != nullptr &&
      std::ranges::count(term_.groups, neighbor_.group) > 0 && std::ranges::count(term_.from, &body) > 0)
    return {};
  // Between two particles it is a force on the mass that terms see.
  const Number mass = self_.read(body.field("mass"), change.where).parts[0];
  const double share = static_cast<double>(body.size()) / context_.solids().inertia(body).mass;
  for (Number& part : push.parts) part = share * mass * part;
  return push;
}

void TermScope::execute(const std::vector<formula::Statement>& statements,
                        const std::function<void(const Change&)>& apply) {
  for (const formula::Statement& statement : statements) {
    if (statement.action != Action::let) {
      const Change change = lower_change(statement);
      const bool is_force = part_ >= Part::before && part_ <= Part::after && change.action == Action::add &&
                            change.field.name() == "acceleration";
      // A wall is held, so whatever force a pass puts on it is taken up.
      if (is_force && self_.group->kind() == GroupKind::wall) continue;
      if (is_force && self_.group->kind() == GroupKind::body) {
        if (const std::optional<Change> push = push_on_body(change)) apply(*push);
      } else {
        apply(change);
      }
    } else if (statement.target == "i" || statement.target == "j") {
      throw InputError(statement.where, "'i' and 'j' are the particles; to set a field, leave out 'let'");
    } else {
      Value value = lower(statement.value);
      values[statement.target] = std::move(value);
    }
  }
}

}  // namespace sphagnum
