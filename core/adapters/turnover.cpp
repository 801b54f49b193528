#include "turnover.hpp"

#include <fmt/format.h>

#include <sphagnum/algorithm.hpp>
#include <sphagnum/elementwise.hpp>
#include <sphagnum/internal/group_notes.hpp>

#include "internals.hpp"
#include "program/term_uses.hpp"

namespace sphagnum {
namespace {

/// In `then`, the field that counts a particle's children from 0.
constexpr const char* child_name = "child";

/// For each child, its place among those of all ranks in the order of their parents' ids. So new ids depend
/// neither on how the particles are sorted nor on the ranks.
std::vector<std::size_t> places_of_children(const Group& group, const Array& parents, std::size_t children) {
  const std::vector<std::int32_t> own = gather(group.id().values(), parents).read<std::int32_t>();
  std::vector<std::int32_t> all = group.ranks.join(own);
  std::ranges::sort(all);
  std::vector<std::size_t> places(own.size() * children);
  for (std::size_t k = 0; k < places.size(); ++k) {
    const auto parent =
        static_cast<std::size_t>(std::ranges::lower_bound(all, own[k / children]) - all.begin());
    places[k] = parent * children + k % children;
  }
  return places;
}

}  // namespace

Turnover::Turnover(Context& context) : context_(context) {
  Model& model = model_of(context);
  for (const Term& term : model.terms) {
    for (const Event& event : keys_of(term).events) {
      for (Group* group : term.groups) {
        if (has_group(model.groups, group)) add_rule(term, event, *group);
      }
    }
  }
  if (conditions_ != nullptr) finish_works(model, {&conditions_->work});
}

void Turnover::add_rule(const Term& term, const Event& event, Group& source) {
  Model& model = model_of(context_);
  Rule rule{&term, &event, &source};
  if (event.kind != Event::Kind::remove) rule.target = event.to.empty() ? &source : &model.group(event.to);
  // A term may serve the group to which it moves particles too.
  if (event.kind == Event::Kind::transfer && rule.target == &source) {
    if (std::ranges::count_if(term.groups,
                              [&](const Group* group) { return has_group(model.groups, group); }) > 1)
      return;
    throw InputError(term.where,
                     fmt::format("'{}' would move particles from '{}' to that same group; name the "
                                 "group that they leave under 'groups'",
                                 term.name, source.name()));
  }
  refuse_rigid(rule, source);
  rule.count = &model.globals.declare(
      fmt::format("events {} of {} in {}", static_cast<int>(event.kind), term.role.key, source.name()), {0});
  add_condition(rule);
  if (rule.target != nullptr) {
    refuse_rigid(rule, *rule.target);
    add_nursery(rule);
  }
  rules_.push_back(std::move(rule));
}

void Turnover::refuse_rigid(const Rule& rule, const Group& group) const {
  std::string_view cause;
  if (is_elastic(group)) {
    cause = "an elastic solid keeps the neighbours that it started with";
  } else if (group.kind() == GroupKind::wall && !context_.of_kind(GroupKind::body).empty()) {
    cause = "bodies would go on touching the shape that it had";
  } else if (context_.solids().moves(group)) {
    cause = "it moves as a rigid whole";
  } else {
    return;
  }
  throw InputError(rule.term->where,
                   fmt::format("'{}' cannot add particles to '{}' or take any away, since {}",
                               rule.term->name, group.name(), cause));
}

void Turnover::add_condition(Rule& rule) {
  Context::Internals& internals = context_.internals();
  if (conditions_ == nullptr) {
    conditions_ =
        internals.stretches
            .emplace_back(std::make_unique<Stretch>(internals.model, Purpose::measurement, rule.term->stage))
            .get();
  }
  // As a record, it is neither saved nor copied.
  rule.is_chosen = &rule.source->declare({.name = fmt::format("_record of event {}", rules_.size()),
                                          .type = FieldType::integer,
                                          .role = FieldRole::internal});
  Term& term = conditions_->work.own_terms.emplace_back(*rule.term);
  term.aliases["_is_chosen"] = rule.is_chosen->name();
  using Form = formula::Expression::Form;
  const formula::Expression when = formula::parse_expression(rule.event->when);
  const auto node = [&](Form form, std::string word, std::vector<formula::Expression> operands) {
    return formula::Expression{form, std::move(word), 0, when.where, std::move(operands)};
  };
  formula::Expression holds = node(Form::operation, "!", {node(Form::operation, "!", {when})});
  if (rule.source->find(guard_flag_name) != nullptr) {
    term.aliases[guard_flag_name] = guard_flag_name;
    const formula::Expression is_guard = node(Form::member, guard_flag_name, {node(Form::name, "i", {})});
    holds = node(Form::operation, "&&", {holds, node(Form::operation, "!", {is_guard})});
  }
  WorkBuilder builder(internals.model, conditions_->work);
  builder.add_reductions(reductions_behind_globals(term, when), {.term = &term, .part = Part::step});
  builder.add_block({.term = &term,
                     .part = Part::step,
                     .group = rule.source,
                     .statements = {{Action::assign, "_is_chosen", {}, when.where, holds}}});
  Work& work = conditions_->work;
  rule.result = work.results++;
  work.measures.push_back(
      {&term, rule.source, node(Form::member, "_is_chosen", {node(Form::name, "i", {})}), rule.result});
}

void Turnover::add_nursery(Rule& rule) {
  Model& model = model_of(context_);
  Group& nursery = *(rule.nursery = &model.add_stand_in(*rule.target, rule.target->name()));
  for (const Group* group : {rule.target, rule.source}) {
    for (const Field* field : group->fields()) {
      FieldDeclaration declaration = field->declaration();
      if (nursery.find(field->name()) != nullptr) continue;
      declaration.rate.clear();
      // `then` may read what the last evaluation found for the parent.
      if (starts_afresh(*field)) declaration.role = FieldRole::state;
      Field& own = nursery.declare(declaration);
      if (field->uniform()) own.fill(*field->uniform());
    }
  }
  if (rule.event->kind == Event::Kind::split)
    nursery.declare({.name = child_name, .type = FieldType::integer, .where = rule.event->when.where});
  rule.then = std::make_unique<Stretch>(model, Purpose::newcomers, rule.term->stage);
  Term& term = rule.then->work.own_terms.emplace_back(*rule.term);
  term.groups = {&nursery};
  WorkBuilder(model, rule.then->work).add_statements(term, Part::start, rule.event->then);
  finish_works(model, {&rule.then->work});
  for (const Block& block : rule.then->work.blocks) {
    for (const auto& [field, write] : block.access.writes) rule.target->field(field->name(), write.where);
  }
}

std::vector<const Field*> Turnover::reads() const {
  return conditions_ != nullptr ? conditions_->work.fields_read() : std::vector<const Field*>{};
}

void Turnover::add_children(const Rule& rule, const Array& parents) const {
  const auto children = static_cast<std::size_t>(rule.event->children);
  const std::vector<std::size_t> places = places_of_children(*rule.source, parents, children);
  const Device& device = context_.device;
  const std::size_t growth =
      context_.field_bytes() / std::max<std::size_t>(rule.source->size(), 1) * places.size();
  if (children > 1 && growth > device.info().memory_bytes / 4) {
    throw Error(
        fmt::format("'{}' ({}) would split {} more particles of '{}', which the device has no room for; "
                    "see that children do not meet the condition for ever",
                    rule.term->name, rule.event->when.where.text(), parents.size(), rule.source->name()));
  }
  std::vector<std::uint32_t> copies(places.size());
  std::vector<double> numbers(places.size());
  std::vector<double> ids(places.size());
  for (std::size_t k = 0; k < places.size(); ++k) {
    copies[k] = static_cast<std::uint32_t>(k / children);
    numbers[k] = static_cast<double>(k % children);
    ids[k] = static_cast<double>(rule.target->next_id() + places[k]);
  }
  Group& nursery = *rule.nursery;
  nursery.resize(0);
  nursery.next_id() = 0;
  copy_particles(*rule.source, gather(parents, Array(device, copies)), nursery);
  // `then` sees the ids that they will have.
  nursery.id().write(ids);
  if (children > 1) nursery.field(child_name).write(numbers);
  rule.then->run(context_.time, 0);
  copy_particles(nursery, sequence(device, places.size()), *rule.target, places);
}

bool Turnover::run(double step) {
  if (rules_.empty()) return false;
  const std::vector<double> results = conditions_->run(context_.time, step);
  bool has_changed = false;
  for (const Rule& rule : rules_) {
    if (results[rule.result] == 0) continue;
    const Device::Timer timer(context_.device, rule.term->stage);
    // A particle that an earlier rule has taken is gone.
    const Array parents = compact(rule.is_chosen->values());
    if (rule.target != nullptr) add_children(rule, parents);
    rule.source->select(compact(elementwise("is_chosen == 0", {{"is_chosen", rule.is_chosen->values()}})));
    rule.count->set(
        std::array{rule.count->numbers[0] + static_cast<double>(context_.ranks.sum(parents.size()))});
    has_changed = true;
  }
  return has_changed;
}

void Turnover::report() const {
  for (const Rule& rule : rules_) {
    const Event::Kind kind = rule.event->kind;
    if (rule.count->numbers[0] == 0) continue;
    context_.log(
        LogLevel::info,
        fmt::format("'{}' has {} {:.0f} particles of '{}'{}", rule.term->name,
                    kind == Event::Kind::remove  ? "removed"
                    : kind == Event::Kind::split ? "split"
                                                 : "moved",
                    rule.count->numbers[0], rule.source->name(),
                    kind == Event::Kind::transfer ? fmt::format(" to '{}'", rule.target->name()) : ""));
  }
}

}  // namespace sphagnum
