#include "reactions.hpp"

#include <fmt/format.h>

#include <sphagnum/internal/guards.hpp>

#include "compiler/sums.hpp"

namespace sphagnum {

void ForceSets::add(const std::vector<Work*>& works) {
  std::vector<std::pair<const Work*, std::set<const Term*>>> forces;
  for (const Work* work : works) {
    std::set<const Term*> terms;
    for (const Block& block : work->blocks) {
      if (block.is_pass() && block.access.writes.contains(force_field(*block.group)))
        terms.insert(block.term);
    }
    if (work->has_rates && !terms.empty()) forces.emplace_back(work, std::move(terms));
  }
  // A stretch that evaluates only some forces of a set takes that set's place until the next one.
  std::ranges::stable_sort(forces, std::greater(), [](const auto& entry) { return entry.second.size(); });
  for (const auto& entry : forces) {
    const auto set = std::ranges::find_if(
        sets_, [&](const auto& known) { return std::ranges::includes(known, entry.second); });
    indices_[entry.first] = static_cast<std::size_t>(set - sets_.begin());
    if (set == sets_.end()) sets_.push_back(entry.second);
  }
}

void ForceSets::refuse_overlap(const Group& solid) const {
  std::set<const Term*> seen;
  for (const std::set<const Term*>& set : sets_) {
    for (const Term* term : set) {
      if (seen.insert(term).second) continue;
      throw InputError(
          term->where,
          fmt::format("the scheme evaluates '{}' together with different forces, so it would count twice in "
                      "the force on '{}'; give it a 'rates' of its own, or always the same company",
                      term->name, solid.name()));
    }
  }
}

Field* Reactions::wanted_field(const Group& group, const Group& solid) const {
  return solids_.watches(solid) ? group.find(reaction_field_name(solid)) : nullptr;
}

Field& Reactions::share_field(Group& group, Field& total, std::size_t set) const {
  if (sets_.count() <= 1) return total;
  return group.declare({.name = fmt::format("_share{}{}", set, total.name()),
                        .type = FieldType::vector,
                        .role = FieldRole::internal});
}

void Reactions::add_shares(KernelBuilder& kernels, Group& group, Field& total) const {
  if (sets_.count() <= 1) return;
  kernels.reset(group, total, 0);
  for (std::size_t set = 0; set < sets_.count(); ++set) {
    // Another stretch writes it, so it must not be taken for a constant.
    Field& share = share_field(group, total, set);
    kernels.note_written(share);
    const formula::Value part = kernels.read(group, share);
    formula::Value& sum = kernels.change(group, total);
    for (std::size_t k = 0; k < sum.parts.size(); ++k) sum.parts[k] = sum.parts[k] + part.parts[k];
  }
}

void Reactions::reset(KernelBuilder& kernels) const {
  for (Group* group : kernels.model.groups) {
    for (const Group* solid : kernels.model.groups) {
      Field* total = wanted_field(*group, *solid);
      if (total == nullptr || !kernels.was_reset(force_field(*group))) continue;
      sets_.refuse_overlap(*solid);
      kernels.reset(*group, share_field(*group, *total, sets_.index_of(kernels.work)), 0);
      add_shares(kernels, *group, *total);
    }
  }
}

void Reactions::gather(KernelBuilder& kernels, const FusedKernel& kernel) const {
  Group& group = *kernel.group;
  Field* acceleration = force_field(group);
  if (kernel.loops.empty() || !kernels.has_changed(group, acceleration)) return;
  for (const Group* solid : kernels.model.groups) {
    Field* total = wanted_field(group, *solid);
    if (total == nullptr) continue;
    formula::Number mass = kernels.read(group, group.field("mass")).parts[0];
    for (const char* name : ceded_push_names) {
      if (Field* ceded = group.find(name)) mass = mass - mass * kernels.read(group, *ceded).parts[0];
    }
    formula::Value& force = kernels.change(group, share_field(group, *total, sets_.index_of(kernels.work)));
    for (std::size_t k = 0; k < force.parts.size(); ++k)
      force.parts[k] =
          force.parts[k] - mass * share_of(kernel, *solid, kernels.read(group, *acceleration).parts[k]);
    add_shares(kernels, group, *total);
  }
}

}  // namespace sphagnum
