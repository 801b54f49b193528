#include "power_audit.hpp"

#include "compiler/reductions.hpp"
#include "program/term_uses.hpp"

namespace sphagnum {
namespace {

std::string power_field_name(const Term& term, Part part) {
  return "_power of " + term.role.key + (part == Part::step ? " in step" : "");
}

/// Whether the scheme moves it, so that its acceleration changes its energy.
bool is_free(const Model& model, const Group& group) {
  const Field* velocity = group.find("velocity");
  return has_group(model.groups, &group) && velocity != nullptr && !velocity->declaration().rate.empty() &&
         group.find("mass") != nullptr;
}

class PowerBooks : public Extension {
 public:
  explicit PowerBooks(const Model& model) : model_(model) {}

  bool keeps_sums_apart() const override { return true; }

  void before_native(KernelBuilder& kernels, const Block& block) override {
    Field* field = pushed_field(block);
    if (field != nullptr && block.access.writes.contains(field))
      kernels.change(*block.group, earlier_copy(*block.group)) = kernels.read(*block.group, *field);
  }

  void after_write(KernelBuilder& kernels, const Block& block, Field& field,
                   const formula::Value& before) override {
    if (&field != pushed_field(block)) return;
    Group& group = *block.group;
    const formula::Value earlier =
        block.native == nullptr ? before : kernels.read(group, earlier_copy(group));
    const formula::Value later = kernels.read(group, field);
    const formula::Value velocity = kernels.read(group, group.field("velocity"));
    const formula::Number step = kernels.host_value(model_.globals.step);
    formula::Number power = kernels.constant(0);
    for (std::size_t k = 0; k < later.parts.size(); ++k) {
      const formula::Number change = later.parts[k] - earlier.parts[k];
      power =
          power + (block.is_pass() ? velocity.parts[k] : 0.5 * (earlier.parts[k] + later.parts[k])) * change;
    }
    if (!block.is_pass()) power = (0.0 < step).choose(power / step, kernels.constant(0));
    Field& account =
        group.declare({.name = power_field_name(*block.term, block.part), .role = FieldRole::internal});
    if (!kernels.was_reset(&account)) kernels.reset(group, account, 0);
    const formula::Number mass = kernels.read(group, group.field("mass")).parts[0];
    formula::Number& sum = kernels.change(group, account).parts[0];
    sum = sum + mass * power;
  }

 private:
  /// A pass does work through the acceleration, and `step` through the velocity itself.
  Field* pushed_field(const Block& block) const {
    if (!is_free(model_, *block.group) || (!block.is_pass() && block.part != Part::step)) return nullptr;
    return block.group->find(block.is_pass() ? "acceleration" : "velocity");
  }

  static Field& earlier_copy(Group& group) {
    return group.declare(
        {.name = "_record before a push", .type = FieldType::vector, .role = FieldRole::internal});
  }

  const Model& model_;
};

}  // namespace

std::unique_ptr<Extension> PowerAudit::extend(const Work& work) {
  return work.purpose == Purpose::step ? std::make_unique<PowerBooks>(model_) : nullptr;
}

std::vector<std::pair<std::string, double>> PowerAudit::powers(const Model& model) {
  std::vector<std::pair<std::string, double>> accounts;
  for (const Term& term : model.terms) {
    const std::set<std::string> written = TermUses(term).fields_written;
    for (const Group* group : term.groups) {
      if (!is_free(model, *group) || written.count("acceleration") + written.count("velocity") == 0) continue;
      auto account = std::ranges::find(accounts, own_name(term), &std::pair<std::string, double>::first);
      if (account == accounts.end()) account = accounts.emplace(account, own_name(term), 0);
      for (const Part part : {Part::after, Part::step}) {
        const Field* field = group->find(power_field_name(term, part));
        if (field == nullptr) continue;
        account->second += group->ranks.sum(CountedRows().reduce(*group, *field, Reduction::sum))[0];
      }
    }
  }
  return accounts;
}

}  // namespace sphagnum
