#include "kernel_builder.hpp"

#include <sphagnum/internal/guards.hpp>

#include "transform.hpp"

namespace sphagnum {
namespace {

void add_name(std::vector<std::string>& names, const std::string& name) {
  if (std::ranges::count(names, name) == 0) names.push_back(name);
}

}  // namespace

KernelBuilder::KernelBuilder(const Model& of_model, const Work& of_work, const Extensions& of_extensions,
                             Fusion& of_fusion)
    : model(of_model),
      work(of_work),
      extensions(of_extensions),
      fusion(of_fusion),
      groups(work.groups),
      written_(work.written_elsewhere) {
  fusion.results = work.results;
  fusion.graph.keeps_parameters = true;
  for (const Block& block : work.blocks) {
    if (!has_group(groups, block.group)) groups.push_back(block.group);
  }
  // Products are ordered by their factors' nodes, so these come first whichever block first uses them.
  for (const double* source : {&model.globals.time, &model.time, &model.globals.step}) host_value(*source);
}

formula::Number KernelBuilder::constant(double value, formula::Kind kind) const {
  return {&fusion.graph, fusion.graph.constant(value, kind)};
}

formula::Number KernelBuilder::host_value(const double& source) const {
  return {&fusion.graph, fusion.graph.host_value(source)};
}

formula::Value& KernelBuilder::read(Group& group, Field& field) {
  const auto [found, is_new] = states_[&group].values.try_emplace(&field);
  formula::Value& value = found->second;
  if (!is_new) return value;
  if (!is_written(field)) fusion.assumptions[&field] = field.uniform();
  if (field.uniform() && !is_written(field)) {
    value.rank = rank_of(field);
    for (const double number : *field.uniform()) {
      const std::string name = field.name() + " " + std::to_string(value.parts.size());
      value.parts.push_back({&fusion.graph, is_real(field.scalar())
                                                ? fusion.graph.parameter(name, number)
                                                : fusion.graph.constant(number, kind_of(field))});
    }
    return value;
  }
  value = unknown_value(fusion.graph, field, formula::varies::with_self);
  for (int k = 0; k < field.components(); ++k)
    kernel_of(group).loads[value.parts[static_cast<std::size_t>(k)].id] = {&field, k};
  return value;
}

formula::Value& KernelBuilder::change(Group& group, Field& field) {
  written_.insert(&field);
  states_[&group].changed.insert(&field);
  return read(group, field);
}

void KernelBuilder::reset(Group& group, Field& field, double value) {
  states_[&group].values[&field] = {rank_of(field), std::vector(static_cast<std::size_t>(field.components()),
                                                                constant(value, kind_of(field)))};
  change(group, field);
  reset_.insert(&field);
}

TermScope::Particle KernelBuilder::particle(Group& group) {
  return {&group, [this, &group](Field& field, const Location&) { return read(group, field); }};
}

void KernelBuilder::raise_result(Group& group, std::size_t result, formula::Number value) {
  if (fusion.graph[value.id].particles() == 0) {
    fusion.host_results.push_back({&group, result, value.id});
  } else {
    kernel_of(group).maxima[result] = fusion.graph.convert(value.id, formula::Kind::real);
  }
}

formula::Number KernelBuilder::value_of(const Work::Measure& measure) {
  TermScope scope(fusion.graph, model, *measure.term, Part::after, particle(*measure.group));
  scope.time = host_value(model.time);
  scope.is_generated = !measure.term->role.part_names.empty();
  const formula::Number value = scope.lower_number(measure.formula);
  Field* guard = measure.skips_guards ? measure.group->find(guard_flag_name) : nullptr;
  return guard == nullptr ? value
                          : (0.0 < read(*measure.group, *guard).parts[0]).choose(constant(0), 1.0 * value);
}

std::size_t KernelBuilder::index_of_kernel(Group& group) {
  std::optional<std::size_t>& kernel = states_[&group].kernel;
  if (!kernel) {
    kernel = fusion.kernels.size();
    fusion.kernels.push_back({.group = &group, .wave = wave_});
  }
  return *kernel;
}

void KernelBuilder::credit(const Block& block) {
  add_name(kernel_of(*block.group).stages, block.term->stage);
  add_name(kernel_of(*block.group).terms, block.term->name);
}

void KernelBuilder::close(Group& group, bool stores_constants) {
  GroupState& state = states_[&group];
  for (const auto& extension : extensions) {
    if (state.kernel) extension->before_stores(*this, fusion.kernels[*state.kernel]);
  }
  const auto is_constant = [&](formula::NodeId id) { return fusion.graph[id].particles() == 0; };
  for (Field* field : group.fields()) {
    if (state.changed.contains(field)) {
      std::vector<formula::NodeId> ids;
      for (const formula::Number part : state.values.at(field).parts) ids.push_back(part.id);
      if (!stores_constants && std::ranges::all_of(ids, is_constant)) continue;
      kernel_of(group).stores.push_back({field, ids});
    }
    state.changed.erase(field);
    state.values.erase(field);
  }
  state.kernel.reset();
}

}  // namespace sphagnum
