#include "energy_audit.hpp"

#include <algorithm>

#include "energy_formula.hpp"

namespace sphagnum {

std::string EnergyAudit::work_name(std::size_t account) { return "_work_" + std::to_string(account); }

Field& EnergyAudit::work_field(const Block& block, Field& written) {
  const auto account =
      static_cast<std::size_t>(std::ranges::find(accounts_, block.term, &Account::term) - accounts_.begin());
  if (account == accounts_.size()) accounts_.push_back({block.term, block.access.writes.at(&written).where});
  return block.group->declare({.name = work_name(account), .role = FieldRole::internal});
}

Field& EnergyAudit::energy_field(Group& group) {
  return group.declare({.name = "_energy", .role = FieldRole::internal});
}

class EnergyAudit::Bookkeeping : public Extension {
 public:
  explicit Bookkeeping(EnergyAudit& audit) : audit_(audit) {}

  bool keeps_sums_apart() const override { return true; }

  void before_passes(KernelBuilder& kernels) override {
    for (Group* group : audit_.groups_) {
      const formula::Number energy = energy_of(kernels, *group).value(reader_of(kernels, *group));
      kernels.change(*group, energy_field(*group)).parts[0] = energy;
    }
  }

  void before_native(KernelBuilder& kernels, const Block& block) override {
    for (Field* field : block.group->fields()) {
      if (block.access.writes.contains(field) && does_work(kernels, block, *field))
        kernels.change(*block.group, earlier_copy(*block.group, *field)) = kernels.read(*block.group, *field);
    }
  }

  void after_write(KernelBuilder& kernels, const Block& block, Field& field,
                   const formula::Value& before) override {
    if (!does_work(kernels, block, field)) return;
    Group& group = *block.group;
    const formula::Value earlier =
        block.native == nullptr ? before : kernels.read(group, earlier_copy(group, field));
    const formula::Number work =
        energy_of(kernels, group)
            .work(field, earlier, kernels.host_value(audit_.model_.globals.step), reader_of(kernels, group));
    formula::Number& sum = kernels.change(group, audit_.work_field(block, field)).parts[0];
    sum = sum + work;
  }

 private:
  const EnergyFormula& energy_of(KernelBuilder& kernels, Group& group) {
    return energies_.try_emplace(&group, kernels.fusion.graph, audit_.model_, audit_.formula_, group)
        .first->second;
  }

  static EnergyFormula::Reader reader_of(KernelBuilder& kernels, Group& group) {
    return [&kernels, &group](Field& field) { return kernels.read(group, field); };
  }

  /// A pass does work through a rate, and `step` through the state itself.
  bool does_work(KernelBuilder& kernels, const Block& block, const Field& field) {
    return has_group(audit_.groups_, block.group) && energy_of(kernels, *block.group).is_changed_by(field) &&
           (starts_afresh(field) ? block.is_pass() : block.part == Part::step);
  }

  /// Where a field's value from before a native pass waits.
  static Field& earlier_copy(Group& group, const Field& field) {
    return group.declare(
        {.name = "_earlier_" + field.name(), .type = field.declaration().type, .role = FieldRole::internal});
  }

  EnergyAudit& audit_;
  std::map<Group*, EnergyFormula> energies_;
};

std::unique_ptr<Extension> EnergyAudit::extend(const Work& work) {
  return work.ends_step ? std::make_unique<Bookkeeping>(*this) : nullptr;
}

}  // namespace sphagnum
