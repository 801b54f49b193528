// What a term's statements change.
#include <fmt/format.h>

#include "program/program.hpp"
#include "term_scope.hpp"
#include "transform.hpp"

namespace sphagnum {

void TermScope::refuse_read_only(const formula::Statement& statement) const {
  const std::string& target = statement.target;
  if (target == "rest_density" || target == "is_fluid" || target == "is_buffer" ||
      self.group->properties.contains(target)) {
    throw InputError(
        statement.where,
        fmt::format("'{}' is read-only, and the same for a whole group; keep a value that changes "
                    "in a field of your own",
                    target));
  }
  if (self.group->find(target) == nullptr && !term.aliases.contains(target) &&
      (target == "dt" || std::ranges::count(other_names(), target) > 0)) {
    throw InputError(statement.where,
                     fmt::format("'{}' is read-only, and no field; to give each particle its "
                                 "own, declare a field under 'fields'",
                                 target));
  }
}

TermScope::Change TermScope::lower_change(const formula::Statement& statement) {
  refuse_read_only(statement);
  Field& field = find_field(*self.group, statement.target, statement.where);
  Change change{&field, 0, {}, statement.action, statement.where};
  formula::Rank rank = rank_of(field);
  for (const formula::Expression& member : statement.members) {
    const auto [first, part_rank] = pick(rank, member);
    change.first += first;
    rank = part_rank;
  }
  Value value = lower(statement.value);
  if (value.rank == formula::Rank::scalar && graph.constant_of(value.parts[0].id) == 0.0)
    value = {rank, std::vector(size_of(rank), value.parts[0])};
  if (value.rank != rank) {
    throw InputError(
        statement.where,
        fmt::format("the left side, of '{}', is {}, but the right side is {}; make them alike", field.name(),
                    Value(rank, {constant(0, kind_of(field))}).description(), value.description()));
  }
  for (std::size_t k = 0; k < value.parts.size(); ++k) {
    Number number = value.parts[k];
    if (kind_of(field) == formula::Kind::integer && !graph.is_whole(number.id)) {
      throw InputError(
          statement.where,
          fmt::format("'{}' is an integer, but the right side is a real; use floor() or round(), "
                      "or declare the field real",
                      field.name()));
    }
    number.id = graph.convert(number.id, kind_of(field));
    if (statement.action == Action::subtract) {
      number = -number;
    } else if (&field == &self.group->position() && statement.action != Action::add &&
               !sees_stored_fields() && statement.target != stored_position) {
      number = number - model_.world.origin.at(change.first + k);
    }
    change.parts.push_back(number);
  }
  if (change.action == Action::subtract) change.action = Action::add;
  return change;
}

void TermScope::execute(const std::vector<formula::Statement>& statements,
                        const std::function<void(const Change&)>& apply) {
  const std::map<std::string, Value> outer_values = values;
  for (const formula::Statement& statement : statements) {
    if (statement.action != Action::let) {
      std::optional<Change> change = lower_change(statement);
      for (const auto& transform : model_.transforms) {
        if (change) change = transform->redirect(*this, std::move(*change));
      }
      if (change) apply(*change);
    } else if (statement.target == end_of_scope().target) {
      values = outer_values;
    } else if (statement.target == "i" || statement.target == "j") {
      throw InputError(statement.where, "'i' and 'j' are the particles; to set a field, leave out 'let'");
    } else {
      Value value = lower(statement.value);
      values[statement.target] = std::move(value);
    }
  }
}

}  // namespace sphagnum
