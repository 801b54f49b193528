// A scheme file as a stage.
#include <fmt/format.h>

#include "internals.hpp"
#include "kernel_file.hpp"
#include "program/scheme_instance.hpp"
#include "program/term_uses.hpp"
#include "scheme_recipe.hpp"

namespace sphagnum {

struct ProgramScheme::Implementation {
  void add_part(const SchemeFile::Part& part) {
    if (!instance.holds(part.when) || (!part.if_read.empty() && !context.is_wanted(part.if_read.value)))
      return;
    Term term = instance.term_of(part);
    const auto is_plugin = [&](const std::string& stage) { return stage != file.term.name; };
    std::erase_if(term.groups, [&](const Group* group) {
      return !part.unless_set.empty() &&
             std::ranges::any_of(context.stages_writing(*group, part.unless_set.value), is_plugin);
    });
    context.add_term(std::move(term));
  }

  void give_energy_model() {
    if (file.energy.empty()) return;
    set_energy_model(context, {instance.moved(), file.energy.value,
                               file.runaway_energy.empty() ? 0 : instance.number(file.runaway_energy)});
  }

  void warn(const std::string& text) {
    context.log(LogLevel::warning, fmt::format("{}: {}", instance.scope().where.text(), text));
  }

  /// Warns of a field whose rate a term gives, and which the step leaves as it is.
  void review_integration() {
    std::set<const Field*> updated;
    std::set<const Field*> used;
    for (const auto& stretch : context.internals().stretches) {
      for (const Block& block : stretch->work.blocks) {
        for (const auto& write : block.access.writes) (block.is_pass() ? used : updated).insert(write.first);
      }
    }
    for (const Group* group : context.groups) {
      for (const Field* field : group->fields()) {
        const std::string& rate = field->declaration().rate;
        if (rate.empty() || updated.contains(field) || !used.contains(group->find(rate))) continue;
        warn(
            fmt::format("'{}' never changes the '{}' of '{}', although a term gives its rate '{}'; "
                        "'each_field' updates all fields that have one",
                        file.term.name, field->name(), group->name(), rate));
      }
    }
  }

  /// Warns of a force that goes from a solid into the velocity by another field than `acceleration`.
  void review_reactions() {
    std::set<std::string> fields = fields_behind(file.step, "velocity");
    for (const char* own : {"acceleration", "velocity"}) fields.erase(own);
    for (const Term& term : terms_of(context)) {
      const TermUses uses(term);
      const auto field = std::ranges::find_first_of(fields, uses.fields_written);
      if (!uses.has_pairs || field == fields.end() || term.groups.empty() || term.role.reads_reactions)
        continue;
      const Field* push = term.groups[0]->find(*field);
      if (push == nullptr || push->declaration().type != FieldType::vector) continue;
      for (const Group* solid : term.from) {
        if (term.groups[0]->find(reaction_field_name(*solid)) == nullptr) continue;
        warn(fmt::format(
            "'{}' changes the velocity by way of '{}', so the force on '{}' lacks the reaction; have "
            "it add to 'acceleration' in the step's last evaluation of it",
            term.name, *field, solid->name()));
      }
    }
  }

  Context& context;
  const SchemeFile& file;
  SchemeInstance instance;
  std::vector<Peak> watched;
  Program program;
  std::optional<Executor> executor;
  double terms_limit = std::numeric_limits<double>::infinity();
};

ProgramScheme::ProgramScheme(Context& context, const Options& options, const SchemeRecipe& recipe)
    : implementation_(new Implementation{
          context, recipe.file,
          SchemeInstance(model_of(context), recipe.file, options,
                         [&context](const Group& group) { return context.solids().moves(group); })}) {
  const SchemeFile& file = recipe.file;
  SchemeInstance& instance = implementation_->instance;
  Context::Internals& internals = context.internals();
  instance.scope().role.stage_key = internals.stage_key;
  internals.scheme_scope = &instance.scope();
  internals.program = &implementation_->program;
  check_smoothing_kernel(internals.model, instance.kernel_place());
  for (const auto& entry : file.variables) internals.scheme_variables.push_back(entry.first.value);
  for (const SchemeFile::Part& part : file.parts) {
    if (!part.is_last) implementation_->add_part(part);
  }
  implementation_->give_energy_model();
  for (const Parameter& parameter : file.parameters) {
    const bool is_of_reals = parameter.type == ParameterType::real ||
                             parameter.type == ParameterType::vector ||
                             parameter.type == ParameterType::matrix;
    if (is_of_reals && !file.shapes_program(parameter.name)) adjustable_parameters.push_back(parameter.name);
  }
}

ProgramScheme::~ProgramScheme() = default;

const Groups& ProgramScheme::moved() const { return implementation_->instance.moved(); }

const double& ProgramScheme::watch(const Groups& groups, const std::string& formula) {
  const Peak peak =
      make_peak(model_of(implementation_->context), groups, formula::parse_expression({formula}), false);
  return implementation_->watched.emplace_back(peak).result->numbers[0];
}

void ProgramScheme::prepare() {
  Implementation& own = *implementation_;
  for (const SchemeFile::Part& part : own.file.parts) {
    if (part.is_last) own.add_part(part);
  }
  own.program = own.instance.program();
  own.program.peaks = own.watched;
  Context::Internals& internals = own.context.internals();
  internals.planners.emplace_back([&own, &internals] {
    internals.executor = &own.executor.emplace(internals.model, own.program, internals.stretches);
    if (own.file.energy.empty()) return;
    // Only to check it now, and not in the replay of a failure.
    for (Group* group : own.instance.moved()) {
      formula::Graph graph;
      group->field("mass", own.file.energy.where);
      const Term term{.name = "energy"};
      TermScope(graph, internals.model, term, Part::after, TermScope::unknown_particle(graph, group))
          .lower_number(formula::parse_expression(own.file.energy));
    }
  });
}

void ProgramScheme::review() {
  Implementation& own = *implementation_;
  const World& world = own.context.world;
  if (world.end_time == world.start_time) return;
  own.review_integration();
  own.review_reactions();
  const auto uses_gravity = [](const Term& term) {
    return !term.native_passes.empty() || TermUses(term).names_in_passes.contains("gravity");
  };
  if (world.gravity != Vector{} && !moved().empty() && !own.file.mentions("gravity") &&
      std::ranges::none_of(terms_of(own.context), uses_gravity))
    own.warn(
        fmt::format("the scene has 'gravity', but neither '{}' nor any term uses it", own.file.term.name));
}

void ProgramScheme::finish() {
  if (implementation_->executor) implementation_->executor->report_misses();
}

void ProgramScheme::keep(const State& state) {
  state.keep("terms_limit", implementation_->terms_limit);
  implementation_->executor->keep(state);
}

void ProgramScheme::parameter_changed(const std::string& name, const std::vector<double>& numbers) {
  implementation_->instance.change_parameter(name, numbers);
  implementation_->give_energy_model();
  ++model_of(implementation_->context).revision;
}

double ProgramScheme::time_step() const {
  // In this order, a limit that is not a number is passed on, and stops the run.
  return std::min(implementation_->executor->time_step(), implementation_->terms_limit);
}

void ProgramScheme::step(double step) {
  implementation_->executor->step(step);
  implementation_->terms_limit = model_of(implementation_->context).globals.terms_limit;
}

}  // namespace sphagnum
