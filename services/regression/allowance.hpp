#pragma once
// How far a value may lie from its baseline.
#include "plan.hpp"
#include "record.hpp"

namespace sphagnum::regression {

/// The finite values that a field takes in a whole baseline.
class Spread {
 public:
  void add(std::span<const double> numbers, std::size_t components);
  /// The greatest of any component.
  double range() const;
  double magnitude() const;

 private:
  std::vector<std::pair<double, double>> bounds_;
};

/// The scene's tolerances, and else a thousandth of a field's range plus what rounding can do to it. That
/// cannot be told from the field itself: the velocity in still water is all rounding.
class Allowances {
 public:
  /// `scene` is the file of `simulation`, which has ended.
  Allowances(const Plan& plan, const Setting& scene, const Simulation& simulation, const Record& baseline);

  double of_time(const std::string& owner) const;
  double of_field(const std::string& series, const std::string& field) const;
  double of_column(const std::string& table, const std::string& column) const;

 private:
  /// The scene's most specific tolerance for any of these names.
  std::optional<double> given(const std::string& owner, const std::vector<std::string>& names,
                              const Spread& spread) const;
  void find_noise(const Setting& scene, const Simulation& simulation);
  double noise_of(const std::string& name) const;

  const Plan& plan_;
  const Record& baseline_;
  /// By series and field.
  std::map<std::string, std::map<std::string, Spread>> spreads_;
  /// By the name of a field or column.
  std::map<std::string, double> noise_;
  double spacing_ = 0;
  double duration_;
};

/// Refuses a tolerance for something that the run does not write.
void check_tolerances(const Plan& plan, const Record& record);

}  // namespace sphagnum::regression
