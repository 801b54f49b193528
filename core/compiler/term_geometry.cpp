// The radius, the separation and the smoothing kernel in a term's formulas.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "base/hash.hpp"
#include "program/term_uses.hpp"
#include "term_scope.hpp"

namespace sphagnum {
namespace {

/// Such as ", such as NAME", with a known scheme that defines `name`.
std::string example_of_definer(const Model& model, const std::string& name, const char* comma = ",") {
  return model.definers.contains(name) ? fmt::format("{} such as {}", comma, model.definers.at(name)) : "";
}

}  // namespace

bool has_varying_radius(const Model& model, const Term& term, Group& group) {
  if (term.radius.empty()) return false;
  formula::Graph graph;
  TermScope scope(graph, model, term, Part::before, TermScope::unknown_particle(graph, &group));
  return !graph.value_of(scope.radius_of(scope.self).id);
}

std::string radius_field_name(const Term& term) {
  const formula::Expression radius = formula::parse_expression(term.radius);
  std::string meaning;
  walk_through(term, radius, [&](const formula::Expression& part) {
    meaning += formula::canonical_text(part);
    if (term.aliases.contains(part.word)) meaning += term.aliases.at(part.word);
    const bool is_property = std::ranges::any_of(
        keys_of(term).properties, [&](const Property& property) { return property.key.name == part.word; });
    if (is_property || formula::is_random_call(part)) meaning += term.role.key;
    if (!term.parameters.contains(part.word)) return;
    const Term::Value& value = term.parameters.at(part.word);
    meaning += fmt::format("{}", fmt::join(value.numbers, " "));
    for (const Text& text : value.formulas) meaning += text.value;
  });
  return fmt::format("_radius {:016x}", hash_of(meaning));
}

bool TermScope::has_varying_radius() {
  if (!has_varying_radius_) {
    has_varying_radius_ = !is_finding_radius_ && self.group != nullptr &&
                          sphagnum::has_varying_radius(model_, term, *self.group);
  }
  return *has_varying_radius_;
}

formula::Number TermScope::radius_of(const Particle& particle) {
  if (is_finding_radius_)
    throw InputError(term.radius.where, "the radius depends on itself; without a kernel, h is half of it");
  TermScope fresh(graph, model_, term, Part::before, particle);
  fresh.is_finding_radius_ = true;
  fresh.time = time;
  const Number radius = fresh.lower_number(formula::parse_expression(term.radius));
  return radius.with(graph.convert(radius.id, formula::Kind::real));
}

double TermScope::radius() {
  if (term.radius.empty()) {
    if (model_.support) return *model_.support;
    throw InputError(
        term.where,
        fmt::format("'{}' needs a 'radius', since the scene has no scheme that defines a 'support'{}",
                    term.name, example_of_definer(model_, "support")));
  }
  const std::optional<double> value = graph.value_of(radius_of(self).id);
  if (!value) {
    throw InputError(
        term.radius.where,
        fmt::format("the radius must be the same for all particles and times, since '{}' {}", term.name,
                    keys_of(term).is_frozen ? "has frozen neighbours" : "has code of its own"));
  }
  if (!(*value > 0) || !std::isfinite(*value))
    throw InputError(term.radius.where, "the radius must be a number above zero");
  return *value;
}

formula::Number TermScope::own_radius() {
  if (!has_varying_radius()) return parameter("radius", radius());
  const Number own = radius_of(self);
  return gathers ? 0.5 * (own + radius_of(neighbor)) : own;
}

std::pair<formula::Number, formula::Number> TermScope::nearness() {
  const bool is_frozen = keys_of(term).is_frozen;
  if (is_frozen || !has_varying_radius()) {
    const Number limit = parameter("radius", radius());
    const Value r = separation(is_frozen);
    return {unless_hidden(dot(r.parts, r.parts), limit * limit), limit * limit};
  }
  const auto closeness = [&](const Particle& particle) {
    const Number limit = radius_of(particle);
    return constant(1) / (limit * limit);
  };
  const Number own = closeness(self);
  const Number greater = own.apply(formula::Operation::min, closeness(neighbor));
  return {unless_hidden(squared_distance() * greater, constant(1)), constant(1)};
}

void TermScope::check_reach() {
  if (keys_of(term).is_frozen || !has_varying_radius()) {
    radius();
  } else {
    own_radius();
  }
  if (model_.sight && gathers && !keys_of(term).is_frozen) nearness();
}

formula::Number TermScope::definition(const std::string& name, const Location& where,
                                      const Overrides& overrides) {
  if (overrides.contains(name)) return overrides.at(name);
  const auto found = model_.definitions.find(name);
  if (found == model_.definitions.end() && name == "kernel_slope" && model_.definitions.contains("kernel"))
    return derived_slope(where, overrides);
  if (found == model_.definitions.end()) {
    throw InputError(where, fmt::format("'{}' is not known in this scene; it comes from a scheme{}", name,
                                        example_of_definer(model_, name, "")));
  }
  if (name == "h" && !overrides.contains("radius") && has_varying_radius())
    return own_radius() / support_ratio(where);
  const formula::Expression expression = formula::parse_expression({found->second});
  if (expression.form <= formula::Expression::Form::real && graph.keeps_parameters)
    return parameter(name, expression.number);
  Scope scope(graph, model_.world.dimensions, epsilon);
  if (overrides.contains("d")) scope.values["d"] = overrides.at("d");
  if (uses_name(expression, "radius"))
    scope.values["radius"] = overrides.contains("radius") ? overrides.at("radius") : own_radius();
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
      scope.values[entry.first] = definition(entry.first, where, overrides);
  }
  callers_.pop_back();
  return scope.lower_number(expression);
}

formula::Number TermScope::support_ratio(const Location& where) {
  const Number support = model_.support ? parameter("radius", *model_.support) : constant(1);
  return support / definition("h", where, {{"radius", support}});
}

formula::Number TermScope::derived_slope(const Location& where, Overrides overrides) {
  // W'(d) / d is 0 / 0 at the centre, and loses its digits near it. So it is held at its value a little way
  // out.
  const Number least = std::sqrt(epsilon) * definition("h", where, overrides);
  const Number distance = overrides.at("d").apply(formula::Operation::max, least);
  const Number unknown = overrides.at("d") =
      distance.with(graph.input(formula::Kind::real, formula::varies::with_pair));
  const formula::NodeId slope = differentiate(graph, definition("kernel", where, overrides).id, unknown.id);
  return distance.with(graph.substitute(slope, {{unknown.id, distance.id}})) / distance;
}

formula::Number TermScope::kernel(const std::string& name, Number distance, const Location& where,
                                  std::optional<Number> h) {
  if (h || has_varying_radius()) {
    const Number length = h ? *h : definition("h", where);
    const Number support = support_ratio(where) * length;
    const Number inside = definition(name, where, {{"d", distance}, {"h", length}, {"radius", support}});
    return (distance < support).choose(inside, constant(0));
  }
  const double support = model_.support ? *model_.support : radius();
  const Number inside = definition(name, where, {{"d", distance}});
  // The loop itself leaves out neighbours beyond the radius.
  if (gathers && !keys_of(term).is_frozen &&
      distance.id == squared_distance().apply(formula::Operation::sqrt).id && radius() <= support)
    return inside;
  return (distance < parameter("radius", support)).choose(inside, constant(0));
}

formula::Value TermScope::separation(bool is_of_start) {
  const auto place_of = [&](const Particle& particle) {
    Group& group = *particle.group;
    return particle.read(is_of_start ? FrozenPairs::start_position(group, radius()) : group.position(),
                         term.where);
  };
  Value own = place_of(self);
  return as_seen("separation", Relation::separation(model_.world, std::move(own), place_of(neighbor)));
}

formula::Number TermScope::squared_distance() {
  const Value r = separation();
  return dot(r.parts, r.parts);
}

std::vector<std::string> TermScope::pair_names() const {
  std::vector<std::string> names{"r", "r2", "distance", "w", "grad_w", "same_group"};
  if (keys_of(term).is_frozen) names.insert(names.end(), {"r0", "distance0", "w0", "grad_w0"});
  return names;
}

formula::Value TermScope::pair_value(const formula::Expression& name) {
  if (name.word == "same_group") {
    const bool is_same = &model_.original_of(*self.group) == &model_.original_of(*neighbor.group);
    return constant(is_same ? 1 : 0, formula::Kind::boolean);
  }
  const bool is_of_start = name.word.ends_with('0');
  const std::string word = name.word.substr(0, name.word.size() - (is_of_start ? 1 : 0));
  Value r = separation(is_of_start);
  if (word == "r") return r;
  const Number squared = dot(r.parts, r.parts);
  if (word == "r2") return squared;
  const Number distance = squared.apply(formula::Operation::sqrt);
  if (word == "distance") return distance;
  if (word == "w") return kernel("kernel", distance, name.where);
  const Number slope = kernel("kernel_slope", distance, name.where);
  for (Number& component : r.parts) component = slope * component;
  return r;
}

}  // namespace sphagnum
