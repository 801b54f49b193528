#pragma once
// Books the work that each term does on each particle, in a replay of a blow-up.
#include "compiler/transform.hpp"

namespace sphagnum {

/// Has the kernels that end a step add each term's work per unit mass to a field of that term's own.
class EnergyAudit : public Transform {
 public:
  struct Account {
    const Term* term;
    /// Its first statement that does work.
    Location where;
  };

  /// `formula` is the energy per unit mass of the particles of `groups`.
  EnergyAudit(const Model& model, Groups groups, std::string formula)
      : model_(model), groups_(std::move(groups)), formula_(std::move(formula)) {}

  std::unique_ptr<Extension> extend(const Work& work) override;

  const std::vector<Account>& accounts() const { return accounts_; }
  /// The name of the field with an account's work.
  static std::string work_name(std::size_t account);
  /// The field with the energy per unit mass of the state at which the rates were evaluated.
  static Field& energy_field(Group& group);

 private:
  class Bookkeeping;

  /// The field with the work of a block's term, whose account is opened if need be.
  Field& work_field(const Block& block, Field& written);

  const Model& model_;
  Groups groups_;
  std::string formula_;
  std::vector<Account> accounts_;
};

}  // namespace sphagnum
