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

std::string only_in_pair(Part part) {
  const char* text = "is known only in 'pair', where there is a neighbour";
  if (part != Part::step && part != Part::start) return text;
  return fmt::format("{0}; '{1}' has no neighbours unless it is written as a pass, with a 'pair' of its own",
                     text, part == Part::step ? "step" : "start");
}

}  // namespace

Rank rank_of(const FieldDeclaration& field) {
  if (field.type == FieldType::vector) return Rank::vector;
  return field.type == FieldType::matrix ? Rank::matrix : Rank::scalar;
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
      gathers(of_part == Part::pair),
      model_(model) {
  scene_constants = &model.world.constants;
}

TermScope::TermScope(formula::Graph& of_graph, const Model& model, const Block& block, Particle of_self,
                     Particle of_neighbor)
    : TermScope(of_graph, model, *block.term, block.part, std::move(of_self), std::move(of_neighbor)) {
  is_generated = block.is_generated;
  gathers = block.gathers;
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
  if (gathers) std::ranges::copy(pair_names(), std::back_inserter(names));
  return names;
}

formula::Value TermScope::unknown_name(const Expression& name) {
  const std::string& word = name.word;
  if (term.parameters.contains(word)) return term_parameter(word, name.where);
  if (std::optional<Value> value = global_value(name)) return *value;
  if (word == "t") return time;
  if (word == "gravity")
    return parameters(word, Rank::vector, std::span(model_.world.gravity).first(dimensions));
  if (word == "radius") return own_radius();
  if (word == "spacing" && model_.world.spacing) return parameter("spacing", *model_.world.spacing);
  if (word == "support" && model_.support) return parameter("radius", *model_.support);
  const bool knows_step =
      part == Part::step || part == Part::lead || part == Part::trail || !term.role.part_names.empty();
  if (word == "dt" && knows_step) return step;
  const bool is_of_pair = std::ranges::count(pair_names(), word) > 0;
  if (is_of_pair && gathers) return pair_value(name);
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
  if (std::ranges::count(pair_names(), word) > 0) refuse(only_in_pair(part));
  if (word.ends_with('0') && std::ranges::count(pair_names(), word.substr(0, word.size() - 1)) > 0)
    refuse("is known only in a term with 'neighbors: frozen'");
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

std::optional<formula::Value> TermScope::group_property(const Group& group, const Expression& member) {
  if (const auto given = group.properties.find(member.word); given != group.properties.end()) {
    model_.unread_properties.erase(member.word);
    return parameter(member.word, given->second);
  }
  for (const Property& property : keys_of(term).properties) {
    if (property.key.name != member.word) continue;
    if (property.default_value) return parameter(member.word, *property.default_value);
    throw InputError(
        model_.original_of(group).where,
        fmt::format("'{0}' ({1}) needs the '{2}' of '{3}'; give the group 'properties: {{{2}: ...}}'",
                    term.name, member.where.text(), member.word, group.name()));
  }
  return {};
}

formula::RandomSource TermScope::random_source(const Expression& call) {
  if (self.group == nullptr) return Scope::random_source(call);
  const auto id_of = [&](const Particle& particle) {
    return particle.read(particle.group->id(), call.where).parts[0];
  };
  formula::RandomSource source{id_of(self), constant(-1, Kind::integer),
                               time.with(graph.host_value(model_.globals.steps)).apply(Operation::to_integer),
                               term.role.key + call_places_};
  std::array names{self.group->name(), std::string()};
  if (gathers) {
    // Both particles of a pair draw the same number, so that a random force can keep momentum.
    source.second = id_of(neighbor);
    names[1] = neighbor.group->name();
    const Number swaps =
        names[0] == names[1] ? source.second < source.first : constant(names[1] < names[0] ? 1 : 0);
    const Number first = swaps.choose(source.second, source.first);
    source.second = swaps.choose(source.first, source.second);
    source.first = first;
    std::ranges::sort(names);
  }
  source.stream += fmt::format(" {} {}", names[0], names[1]);
  return source;
}

std::optional<formula::Value> TermScope::particle_member(const Expression& member) {
  const Expression& owner = member.operands[0];
  if (owner.form == Expression::Form::name && owner.word == "pair" && !values.contains("pair") &&
      !term.parameters.contains("pair"))
    return pair_field_value(find_pair_field(member.word, member.where));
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
  if (std::optional<Value> property = group_property(*particle.group, member)) return property;
  if (member.word == "rest_density") {
    if (particle.group->rest_density) return parameter(member.word, *particle.group->rest_density);
    throw InputError(member.where,
                     fmt::format("the group '{}' has no rest density; give it a 'density' in the scene",
                                 particle.group->name()));
  }
  Field& field = find_field(*particle.group, member.word, member.where);
  Value value = particle.read(field, member.where);
  if (&particle == &neighbor) value = as_seen(field.name(), std::move(value));
  const bool is_stored = sees_stored_fields() || member.word == stored_position;
  return &field != &particle.group->position() || is_stored ? value : from_zero(value);
}

std::optional<formula::Value> TermScope::own_function(const Expression& call) {
  if (std::optional<Value> value = defined_function(call)) return value;
  // Elsewhere `min` and `max` of one value are the usual functions, short of an argument.
  if (is_reduction(term, call) && (is_generated || call.word == "sum" || call.word == "mean"))
    return reduction_result(call);
  if (call.word != "kernel" && call.word != "kernel_slope" && call.word != "gradient") return {};
  const bool has_h = call.word != "gradient" && call.operands.size() == 2;
  if (call.operands.size() != 1 && !has_h) {
    throw InputError(call.where,
                     fmt::format("{}() takes 1 argument, not {}{}", call.word, call.operands.size(),
                                 call.word == "gradient" ? "" : ", or a smoothing length after it"));
  }
  if (call.word == "gradient") return parameter_gradient(call);
  const Number distance = lower_number(call.operands[0]);
  return kernel(call.word, distance, call.where,
                has_h ? std::optional(lower_number(call.operands[1])) : std::nullopt);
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
