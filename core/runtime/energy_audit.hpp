#pragma once
// Books the work that each term does on each particle, in a replay of a blow-up.
#include <sphagnum/internal/diagnosis.hpp>

#include "compiler/block.hpp"
#include "formula/value.hpp"

namespace sphagnum {

/// While a context has one, its kernels add each term's work per unit mass to a field of that term's own.
struct EnergyAudit {
  struct Account {
    const Term* term;
    /// Its first statement that does work.
    Location where;
  };
  std::vector<Account> accounts;

  /// The field with the work of a block's term, whose account is opened if need be.
  Field& work_field(const Block& block, Field& written);
  static std::string work_name(std::size_t account);
  /// The field with the energy per unit mass of the state at which the rates were evaluated.
  static Field& energy_field(Group& group);
};

/// An energy model's formula for one group, in a kernel's graph.
class EnergyFormula {
 public:
  /// Gives a field's present value in the kernel.
  using Reader = std::function<formula::Value(Field&)>;

  EnergyFormula(formula::Graph& graph, const Context& context, const EnergyModel& model, Group& group);

  formula::Number value(const Reader& read) const;
  /// Whether the energy depends on a field, or on the one whose rate that is.
  bool is_changed_by(const Field& field) const;
  /// The energy that was added as `field` went from `before` to its present value. A rate acts for `step`.
  formula::Number work(Field& field, const formula::Value& before, formula::Number step,
                       const Reader& read) const;

 private:
  formula::Number with_values(formula::NodeId root, const Reader& read) const;

  formula::Graph& graph_;
  /// The unknowns that stand for the fields in `root_`.
  std::map<Field*, formula::Value> unknowns_;
  formula::NodeId root_;
};

}  // namespace sphagnum
