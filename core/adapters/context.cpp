#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <sphagnum/context.hpp>

#include "internals.hpp"
#include "program/term_file.hpp"

namespace sphagnum {
namespace {

/// The names of the fields that a term reads, and of those that it writes.
std::pair<std::set<std::string>, std::set<std::string>> fields_named(const Term& term) {
  std::set<std::string> reads;
  std::set<std::string> writes;
  const auto actual = [&](const std::string& name) {
    return term.aliases.contains(name) ? term.aliases.at(name) : name;
  };
  const auto look = [&](const formula::Expression& expression) {
    if (expression.form == formula::Expression::Form::member) reads.insert(actual(expression.word));
  };
  std::vector<const Text*> blocks{&term.start, &term.step};
  for (const Pass& pass : term.passes) blocks.insert(blocks.end(), {&pass.before, &pass.pair, &pass.after});
  for (const Text* block : blocks) {
    for (const formula::Statement& statement : formula::parse_statements(*block)) {
      formula::walk(statement.value, look);
      if (statement.action != Action::let) writes.insert(actual(statement.target));
    }
  }
  if (!term.time_step.empty()) formula::walk(formula::parse_expression(term.time_step), look);
  for (const NativePass& pass : term.native_passes) {
    for (const Text& name : pass.reads) reads.insert(name.value);
    for (const Text& name : pass.neighbor_reads) reads.insert(name.value);
    for (const Text& name : pass.writes) writes.insert(name.value);
  }
  return {reads, writes};
}

}  // namespace

Vector World::up() const {
  const double strength = std::hypot(gravity[0], gravity[1], gravity[2]);
  if (strength == 0) return dimensions == 2 ? Vector{0, 1, 0} : Vector{0, 0, 1};
  return {-gravity[0] / strength, -gravity[1] / strength, -gravity[2] / strength};
}

Vector World::separation(const Vector& point, const Vector& other) const {
  Vector result{};
  for (std::size_t axis = 0; axis < axes(); ++axis) {
    const double direct = point[axis] - other[axis];
    result[axis] = period(axis) > 0 ? std::remainder(direct, period(axis)) : direct;
  }
  return result;
}

void declare_fields(const Term& term) {
  for (const Groups* groups : {&term.groups, &term.from}) {
    for (Group* group : *groups) {
      for (FieldDeclaration field : term.fields) {
        const FieldDeclaration rate{
            .name = field.rate, .type = field.type, .role = FieldRole::rate, .where = field.where};
        if (groups == &term.from) field.rate.clear();
        group->declare(field);
        if (!rate.name.empty()) group->declare(rate);
      }
    }
  }
}

Context::Context(Device of_device, World of_world, const Registry& registry, Log of_log, Ranks of_ranks)
    : device(std::move(of_device)),
      ranks(std::move(of_ranks)),
      world(std::move(of_world)),
      log(of_log ? std::move(of_log) : [](LogLevel, const std::string&) {}),
      output(ranks.index() == 0),
      time(world.start_time),
      internals_(new Internals{.registry = registry}) {}

Context::~Context() = default;

Group& Context::group(const Text& name) const {
  const auto found = std::ranges::find(groups, name.value, &Group::name);
  if (found != groups.end()) return **found;
  std::vector<std::string> names;
  std::ranges::transform(groups, std::back_inserter(names), &Group::name);
  throw InputError(name.where,
                   fmt::format("there is no group '{}'; {}", name.value, suggestion(name.value, names)));
}

Groups Context::select(const std::vector<Text>& names) const {
  std::vector<std::string> valid{"fluid", "wall", "body", "points"};
  std::ranges::transform(groups, std::back_inserter(valid), &Group::name);
  for (const Text& name : names) {
    if (std::ranges::count(valid, name.value) > 0) continue;
    throw InputError(name.where, fmt::format("there is no group or kind '{}'; {}", name.value,
                                             suggestion(name.value, valid)));
  }
  Groups chosen;
  std::ranges::copy_if(groups, std::back_inserter(chosen), [&](const Group* group) {
    return std::ranges::any_of(names, [&](const Text& name) {
      return name.value == group->name() || name.value == name_of(group->kind());
    });
  });
  return chosen;
}

Groups Context::select(const Options& options) const {
  if (options.has("groups")) return select(options.names("groups"));
  const Groups fluids = of_kind(GroupKind::fluid);
  return fluids.empty() ? groups : fluids;
}

Groups Context::of_kind(GroupKind kind) const {
  Groups chosen;
  std::ranges::copy_if(groups, std::back_inserter(chosen),
                       [&](const Group* group) { return group->kind() == kind; });
  return chosen;
}

const Region& Context::region(const Group& group) const {
  return internals_->regions.at(static_cast<std::size_t>(std::ranges::find(groups, &group) - groups.begin()));
}

Term Context::read_term(Source file) const {
  const TermFile term_file(file);
  return term_file.instantiate(
      *this, Options({}, term_file.stage_parameters(), world.constants, term_file.term.name));
}

void Context::add_term(Term term) {
  if (term.stage.empty()) term.stage = term.name;
  declare_fields(term);
  // A copy, since the function replaces itself while it makes a plugin.
  if (const auto add_part = internals_->add_scheme_part) return add_part(std::move(term));
  internals_->terms.push_back(std::move(term));
}

const std::deque<Term>& terms_of(const Context& context) { return context.internals().terms; }

std::vector<const OpenBoundary*> open_boundaries_of(const Context& context) {
  std::vector<const OpenBoundary*> boundaries;
  for (const auto& entry : context.internals().open_boundaries) boundaries.push_back(entry.second);
  return boundaries;
}

void set_energy_model(Context& context, EnergyModel model) {
  context.internals().energy_model = std::move(model);
}

bool Context::terms_mention(const std::string& field) const {
  return std::ranges::any_of(internals_->terms,
                             [&](const Term& term) { return fields_named(term).first.contains(field); });
}

std::set<std::string> Context::stages_writing(const Group& group, const std::string& field) const {
  std::set<std::string> stages;
  for (const Term& term : internals_->terms) {
    if (std::ranges::count(term.groups, &group) > 0 && fields_named(term).second.contains(field))
      stages.insert(term.stage);
  }
  return stages;
}

bool Context::is_initialised(const Field& field) const { return internals_->initialised.contains(&field); }

Evaluation& Context::evaluation(EvaluationPlan plan) {
  return *internals_->evaluations.emplace_back(
      std::make_unique<FusedEvaluation>(*this, Purpose::rates, std::move(plan)));
}

HaloSearch& shared_search(Context& context) {
  Context::Internals& internals = context.internals();
  if (!internals.search)
    internals.search.emplace(internals.registry.make_search(context), context.world, context.ranks,
                             &internals.partition);
  return *internals.search;
}

PairSearch& Context::search() { return shared_search(*this).search(); }

Solids& Context::solids() const { return *internals_->solids; }

int Context::lanes() const {
  if (!device.uses_vectors()) return 1;
  const int width = device.info().vector_width / (world.real == Scalar::float64 ? 2 : 1);
  return static_cast<int>(std::bit_floor(static_cast<unsigned>(std::clamp(width, 4, 16))));
}

std::size_t Context::field_bytes() const {
  std::set<const Field*> written;
  for (const auto& evaluation : internals_->evaluations) {
    for (const Field* field : evaluation->fields_written()) written.insert(field);
  }
  std::size_t bytes = 0;
  for (const Group* group : groups) {
    for (const Field* field : group->fields()) {
      if (field->uniform() && !written.contains(field) && field->declaration().role != FieldRole::internal)
        continue;
      bytes += group->size() * static_cast<std::size_t>(field->components()) * bytes_of(field->scalar());
    }
  }
  return bytes;
}

std::string Context::describe_particle(const Group& group, std::size_t index) const {
  const auto position = visit_scalar(world.real, [&](auto zero) {
    const auto row = group.position().values().read<decltype(zero)>(index, 1);
    std::vector<double> absolute(row.begin(), row.end());
    for (std::size_t axis = 0; axis < absolute.size(); ++axis) absolute[axis] += world.origin.at(axis);
    return absolute;
  });
  return fmt::format("particle {} of '{}' at ({:.7g})", group.id().values().read<std::int32_t>(index, 1)[0],
                     group.name(), fmt::join(position, ", "));
}

}  // namespace sphagnum
