#pragma once
#include "stage_list.hpp"

namespace sphagnum {

/// The parameters of stages, as a host reads and changes them. A stage is known by its key.
class StageParameters {
 public:
  StageParameters(Context& context, StageList& stages) : model_(model_of(context)), stages_(stages) {}

  std::vector<double> get(const std::string& stage, const std::string& name) const;
  /// Refuses what `set` cannot do.
  void check(const std::string& stage, const std::string& name, const std::vector<double>& numbers) const;
  /// Returns whether the value has changed.
  bool set(const std::string& stage, const std::string& name, const std::vector<double>& numbers);
  /// A saved change holds unless the scene's own value has changed since.
  void keep(const State& state);
  const StageSlot& slot_of(const std::string& stage) const;

 private:
  static const Parameter& declaration_of(const StageSlot& slot, const std::string& name);
  /// Without `numbers`, it goes back to the scene's value.
  void apply(const StageSlot& slot, const std::string& name,
             const std::optional<std::vector<double>>& numbers);

  Model& model_;
  StageList& stages_;
};

}  // namespace sphagnum
