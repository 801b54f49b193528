#include "term_scope.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "program/program.hpp"
#include "program/term_uses.hpp"
#include "transform.hpp"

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

/// Such as ", such as NAME", with a known scheme that defines `name`.
std::string example_of_definer(const Model& model, const std::string& name, const char* comma = ",") {
  return model.definers.contains(name) ? fmt::format("{} such as {}", comma, model.definers.at(name)) : "";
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

TermScope::TermScope(formula::Graph& of_graph, const Model& model, const Term& of_term, Part of_part,
                     Particle of_self, Particle of_neighbor)
    : Scope(of_graph, model.world.dimensions,
            model.world.real == Scalar::float32 ? std::numeric_limits<float>::epsilon()
                                                : std::numeric_limits<double>::epsilon()),
      term(of_term),
      part(of_part),
      self(std::move(of_self)),
      neighbor(std::move(of_neighbor)),
      time{&of_graph, of_graph.host_value(of_part == Part::step ? model.time : model.globals.time)},
      step{&of_graph, of_graph.host_value(model.globals.step)},
      model_(model) {
  scene_constants = &model.world.constants;
}

TermScope::TermScope(formula::Graph& of_graph, const Model& model, const Block& block, Particle of_self,
                     Particle of_neighbor)
    : TermScope(of_graph, model, *block.term, block.part, std::move(of_self), std::move(of_neighbor)) {
  is_generated = block.is_generated;
  if (block.time != nullptr) time.id = graph.host_value(*block.time);
  if (block.step != nullptr) step.id = graph.host_value(*block.step);
}

TermScope::Particle TermScope::unknown_particle(formula::Graph& graph, Group* group) {
  return {group, [&graph](Field& field, const Location&) {
            return unknown_value(graph, field, formula::varies::with_self);
          }};
}

std::vector<std::string> TermScope::other_names() const {
  std::vector<std::string> names{"t", "radius", "spacing", "gravity"};
  for (const auto& entry : term.parameters) names.push_back(entry.first);
  for (const auto& entry : model_.definitions) names.push_back(entry.first);
  for (const auto& entry : term.globals) names.push_back(entry.first.value);
  if (part == Part::pair) names.insert(names.end(), pair_names.begin(), pair_names.end());
  return names;
}

formula::Value TermScope::unknown_name(const Expression& name) {
  const std::string& word = name.word;
  if (term.parameters.contains(word)) return term_parameter(word, name.where);
  if (std::optional<Value> value = global_value(name)) return *value;
  if (word == "t") return time;
  if (word == "gravity")
    return parameters(word, Rank::vector, std::span(model_.world.gravity).first(dimensions));
  if (word == "radius") return parameter("radius", radius());
  if (word == "spacing" && model_.world.spacing) return parameter("spacing", *model_.world.spacing);
  const bool knows_step =
      part == Part::step || part == Part::lead || part == Part::trail || !term.role.part_names.empty();
  if (word == "dt" && knows_step) return step;
  const bool is_of_pair = std::ranges::count(pair_names, word) > 0;
  if (is_of_pair && part == Part::pair) return pair_value(name);
  const bool is_defined = model_.definitions.contains(word) || model_.definers.contains(word);
  if (is_defined && !is_of_pair && word != "kernel" && word != "kernel_slope")
    return definition(word, name.where);
  explain_name(name);
  return Scope::unknown_name(name);
}

void TermScope::explain_name(const Expression& name) const {
  const std::string& word = name.word;
  const auto refuse = [&](const std::string& why) {
    throw InputError(name.where, fmt::format("'{}' {}", word, why));
  };
  if (word == "spacing") refuse("is not set; give the scene a 'spacing'");
  if (word == "dt") refuse("is known only in 'step'; elsewhere give a rate, which the scheme integrates");
  if (std::ranges::count(pair_names, word) > 0) refuse(only_in_pair(part));
  if (word == "kernel" || word == "kernel_slope")
    refuse("is a function of the distance; write " + word + "(d)");
  if (word == "i" || word == "j")
    refuse("is a particle; name one of its fields, as in " + word + ".position");
  if (self.group != nullptr && self.group->find(word) != nullptr)
    refuse(fmt::format("is a field; write i.{0}, or j.{0} for the neighbour's", word));
  if (word == "x" || word == "y" || word == "z") refuse("is not known in a term; write i.position." + word);
  for (const Pass& pass : term.passes) {
    for (const Text* block : {&pass.before, &pass.pair, &pass.after}) {
      if (block->value.find("let " + word + " ") == std::string::npos) continue;
      refuse(
          "is not known here: a 'let' holds from the next line to the end of its own block; keep a value for "
          "later blocks in a scratch field");
    }
  }
}

formula::Value TermScope::term_parameter(const std::string& name, const Location& where) {
  const Term::Value value = model_.parameter(term, name);
  const Rank rank = value.type == ParameterType::vector   ? Rank::vector
                    : value.type == ParameterType::matrix ? Rank::matrix
                                                          : Rank::scalar;
  if (value.formulas.empty()) {
    const bool is_whole = value.type == ParameterType::integer || value.type == ParameterType::boolean;
    return is_whole ? constant(value.numbers[0], Kind::integer)
                    : parameters(term.role.stage_key + " " + name, rank, value.numbers);
  }
  Scope scene(graph, model_.world.dimensions, epsilon);
  scene.add(model_.world.constants);
  scene.values["t"] = time;
  if (self.group != nullptr) {
    const Value position = from_zero(self.read(self.group->position(), where));
    for (std::size_t axis = 0; axis < dimensions; ++axis)
      scene.values[axis_names(3)[axis]] = position.parts[axis];
  }
  Value result{rank, {}};
  for (const Text& text : value.formulas) {
    std::ranges::copy(scene.lower(formula::parse_expression(text)).parts, std::back_inserter(result.parts));
  }
  return result;
}

double TermScope::radius() {
  if (term.radius.empty()) {
    if (model_.support) return *model_.support;
    throw InputError(
        term.where,
        fmt::format("'{}' needs a 'radius', since the scene has no scheme that defines a 'support'{}",
                    term.name, example_of_definer(model_, "support")));
  }
  if (is_finding_radius_)
    throw InputError(term.radius.where, "the radius depends on itself; without a kernel, h is half of it");
  TermScope fresh(graph, model_, term, Part::before, self);
  fresh.is_finding_radius_ = true;
  const std::optional<double> value =
      graph.value_of(fresh.lower_number(formula::parse_expression(term.radius)).id);
  if (!value || !(*value > 0) || !std::isfinite(*value)) {
    throw InputError(term.radius.where,
                     "the radius must be a number above zero, the same for all particles and times");
  }
  return *value;
}

formula::Number TermScope::definition(const std::string& name, const Location& where,
                                      std::optional<Number> distance) {
  const auto found = model_.definitions.find(name);
  if (found == model_.definitions.end()) {
    throw InputError(where, fmt::format("'{}' is not known in this scene; it comes from a scheme{}", name,
                                        example_of_definer(model_, name, "")));
  }
  const Expression expression = formula::parse_expression({found->second});
  if (expression.form <= Expression::Form::real && graph.keeps_parameters)
    return parameter(name, expression.number);
  Scope scope(graph, model_.world.dimensions, epsilon);
  if (distance) scope.values["d"] = *distance;
  if (uses_name(expression, "radius")) scope.values["radius"] = parameter("radius", radius());
  for (const auto& [other, value] : model_.scheme_constants) {
    if (uses_name(expression, other)) scope.values[other] = parameter(other, value);
  }
  if (model_.world.spacing && uses_name(expression, "spacing"))
    scope.values["spacing"] = parameter("spacing", *model_.world.spacing);
  if (std::ranges::count(callers_, nullptr) > std::ssize(model_.definitions))
    throw InputError(where, fmt::format("the scheme's definition of '{}' depends on itself", name));
  callers_.push_back(nullptr);
  for (const auto& entry : model_.definitions) {
    if (entry.first != name && uses_name(expression, entry.first))
      scope.values[entry.first] = definition(entry.first, where, distance);
  }
  callers_.pop_back();
  return scope.lower_number(expression);
}

formula::Number TermScope::kernel(const std::string& name, Number distance, const Location& where) {
  const double support = model_.support ? *model_.support : radius();
  const Number inside = definition(name, where, distance);
  // The loop itself leaves out neighbours beyond the radius.
  if (part == Part::pair && distance.id == squared_distance().apply(Operation::sqrt).id &&
      radius() <= support)
    return inside;
  return (distance < parameter("radius", support)).choose(inside, constant(0));
}

formula::Value TermScope::separation() {
  Value own = self.read(self.group->position(), term.where);
  return Relation::separation(model_.world, std::move(own),
                              neighbor.read(neighbor.group->position(), term.where));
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
  for (Number& component : gradient.parts) component = slope * component;
  return gradient;
}

Field& TermScope::find_field(const Group& group, const std::string& name, const Location& where) const {
  const auto alias = term.aliases.find(name);
  const std::string& actual = alias == term.aliases.end() ? name : alias->second;
  Field* field = actual == stored_position ? &group.position() : group.find(actual);
  if (field == nullptr ||
      (actual.starts_with('_') && !sees_stored_fields() && !is_generated && alias == term.aliases.end())) {
    std::vector<std::string> names{"rest_density", "is_fluid", "is_buffer"};
    for (const auto& entry : group.properties) names.push_back(entry.first);
    for (const Field* other : group.fields()) {
      if (other->declaration().role != FieldRole::internal) names.push_back(other->name());
    }
    const char* remedy = !term.role.is_schemes_own && term.role.key != "scheme"
                             ? "'fields'"
                             : "'fields': the scheme's for the groups that it moves, and a part's for its "
                               "neighbours too. One for 'each_field' is declared under 'copies'";
    throw InputError(
        where,
        fmt::format("the group '{}' has no field '{}'; {} (A new field is declared under {}. "
                    "The term '{}' is used at {}.)",
                    group.name(), actual, suggestion(actual, names), remedy, term.name, term.where.text()));
  }
  if (field->declaration().count != 1 || field->declaration().type == FieldType::key) {
    throw InputError(
        where,
        fmt::format("formulas cannot use '{}', which is not one integer, real, vector or matrix", actual));
  }
  return *field;
}

formula::Value TermScope::from_zero(Value position) const {
  for (std::size_t axis = 0; axis < dimensions; ++axis)
    position.parts[axis].id =
        graph.shift(position.parts[axis].id, graph.constant(model_.world.origin.at(axis)));
  return position;
}

std::optional<formula::Value> TermScope::particle_member(const Expression& member) {
  const Expression& owner = member.operands[0];
  if (owner.form != Expression::Form::name || (owner.word != "i" && owner.word != "j")) return {};
  const Particle& particle = owner.word == "i" ? self : neighbor;
  if (particle.group == nullptr)
    throw InputError(owner.where, owner.word == "j"
                                      ? "'j' " + only_in_pair(part)
                                      : "there is no 'i' here, since the scheme moves no group");
  if (member.word == "is_fluid")
    return constant(particle.group->kind() == GroupKind::fluid ? 1 : 0, Kind::boolean);
  for (const auto& transform : model_.transforms) {
    if (const std::optional<bool> flag = transform->flag(*particle.group, member.word))
      return constant(*flag ? 1 : 0, Kind::boolean);
  }
  if (const auto property = particle.group->properties.find(member.word);
      property != particle.group->properties.end())
    return parameter(member.word, property->second);
  if (member.word == "rest_density") {
    if (particle.group->rest_density) return parameter(member.word, *particle.group->rest_density);
    throw InputError(member.where,
                     fmt::format("the group '{}' has no rest density; give it a 'density' in the scene",
                                 particle.group->name()));
  }
  Field& field = find_field(*particle.group, member.word, member.where);
  Value value = particle.read(field, member.where);
  const bool is_stored = sees_stored_fields() || member.word == stored_position;
  return &field != &particle.group->position() || is_stored ? value : from_zero(value);
}

std::optional<formula::Value> TermScope::own_function(const Expression& call) {
  if (std::optional<Value> value = defined_function(call)) return value;
  // Elsewhere `min` and `max` of one value are the usual functions, short of an argument.
  if (is_reduction(term, call) && (is_generated || call.word == "sum" || call.word == "mean"))
    return reduction_result(call);
  if (call.word != "kernel" && call.word != "kernel_slope" && call.word != "gradient") return {};
  if (call.operands.size() != 1)
    throw InputError(call.where,
                     fmt::format("{}() takes 1 argument, not {}", call.word, call.operands.size()));
  if (call.word == "gradient") return parameter_gradient(call);
  return kernel(call.word, lower_number(call.operands[0]), call.where);
}

formula::Value TermScope::parameter_gradient(const Expression& call) {
  const Number argument = lower_number(call.operands[0]);
  const Expression& name = call.operands[0];
  if (name.form != Expression::Form::name || values.contains(name.word) ||
      !term.parameters.contains(name.word) || self.group == nullptr) {
    throw InputError(
        name.where,
        "gradient() takes a parameter that has 'varies: true'; for a field, use the stage 'gradient'");
  }
  Value gradient = self.read(self.group->position(), call.where);
  for (Number& component : gradient.parts)
    component.id = formula::differentiate(graph, argument.id, component.id);
  return gradient;
}

}  // namespace sphagnum
