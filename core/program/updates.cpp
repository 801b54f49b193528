#include "updates.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "particles/field_roles.hpp"

namespace sphagnum {
namespace {

using formula::Expression;
using formula::Statement;

Expression name_at(std::string word, const Location& where) {
  return {Expression::Form::name, std::move(word), 0, where};
}

Expression own_field(std::string word, const Location& where) {
  return {Expression::Form::member, std::move(word), 0, where, {name_at("i", where)}};
}

Expression operation(const char* symbol, Expression left, Expression right) {
  const Location where = right.where;
  return {Expression::Form::operation, symbol, 0, where, {std::move(left), std::move(right)}};
}

std::string stored_name(const Group& group, const Field& field) {
  return &field == &group.position() ? std::string(stored_position) : field.name();
}

std::string declare_internal(Group& group, const Field& field, const std::string& name) {
  return group.declare({.name = name, .type = field.declaration().type, .role = FieldRole::internal}).name();
}

void add_compensated(Statement statement, Group& group, std::vector<Statement>& statements) {
  using enum Statement::Action;
  const Field* field = statement.target == stored_position ? &group.position() : group.find(statement.target);
  const bool is_addition =
      (statement.action == add || statement.action == subtract) && statement.members.empty();
  if (!is_addition || field == nullptr || (field != &group.position() && field->declaration().rate.empty()))
    return statements.push_back(std::move(statement));
  const Location& where = statement.where;
  const Expression value = own_field(stored_name(group, *field), where);
  const Expression remainder = own_field(declare_internal(group, *field, remainder_name(*field)), where);
  const Expression change = name_at("_change", where);
  const Expression next = name_at("_next", where);
  const auto emit = [&](Statement::Action action, const Expression& target, Expression formula) {
    statements.push_back({action, target.word, {}, where, std::move(formula)});
  };
  emit(let, change, operation(statement.action == add ? "+" : "-", remainder, statement.value));
  emit(let, next, operation("+", value, change));
  emit(assign, remainder, operation("-", change, operation("-", next, value)));
  emit(assign, value, next);
}

/// Replaces the words of `each_field` by what they stand for with one field.
class FieldWords {
 public:
  FieldWords(Group& group, const Field& field, bool follows_velocity, const std::vector<Text>& copies)
      : group_(group), field_(field), follows_velocity_(follows_velocity), copies_(copies) {}

  Statement rewritten(Statement statement) const {
    if (statement.action != Statement::Action::let) {
      if (statement.target == "rate")
        throw InputError(statement.where, "'i.rate' is read-only; keep a sum of rates in one of 'copies'");
      statement.target = field_for(statement.target);
    }
    rewrite(statement.value);
    return statement;
  }

 private:
  std::string field_for(const std::string& word) const {
    if (word == "value") return stored_name(group_, field_);
    if (word == "remainder") return declare_internal(group_, field_, remainder_name(field_));
    if (std::ranges::count(copies_, word, &Text::value) == 0) return word;
    return declare_internal(group_, field_, fmt::format("_copy_{}_of_{}", word, field_.name()));
  }

  Expression rate(const Location& where) const {
    const std::string& own = field_.declaration().rate;
    if (!follows_velocity_) return own_field(own, where);
    // A term may give the position a rate of its own beside the velocity, as shifting does.
    return own.empty() ? own_field("velocity", where)
                       : operation("+", own_field("velocity", where), own_field(own, where));
  }

  void rewrite(Expression& expression) const {
    for (Expression& operand : expression.operands) rewrite(operand);
    if (expression.form != Expression::Form::member ||
        expression.operands[0].form != Expression::Form::name || expression.operands[0].word != "i")
      return;
    if (expression.word == "rate") {
      expression = rate(expression.where);
    } else {
      expression.word = field_for(expression.word);
    }
  }

  Group& group_;
  const Field& field_;
  bool follows_velocity_;
  const std::vector<Text>& copies_;
};

}  // namespace

std::vector<Statement> each_particle(const StepItem& item, Group& group) {
  std::vector<Statement> statements;
  for (const Statement& statement : item.statements) add_compensated(statement, group, statements);
  statements.push_back(end_of_scope());
  return statements;
}

std::vector<Statement> each_field(const StepItem& item, Group& group, bool moves,
                                  const std::vector<Text>& copies) {
  std::vector<Statement> statements;
  for (const Field* field : group.fields()) {
    const auto is_among = [&](const std::vector<Text>& names) {
      return std::ranges::count(names, field->name(), &Text::value) > 0;
    };
    const bool follows_velocity = field == &group.position() && moves && item.includes_motion;
    if (field->declaration().rate.empty() && !follows_velocity) continue;
    if (is_among(item.except) || (!item.only.empty() && !is_among(item.only))) continue;
    const FieldWords words(group, *field, follows_velocity, copies);
    for (const Statement& statement : item.statements)
      add_compensated(words.rewritten(statement), group, statements);
    statements.push_back(end_of_scope());
  }
  return statements;
}

}  // namespace sphagnum
