#pragma once
#include "refinement.hpp"

namespace sphagnum {

/// The particles of each level of a refined scene, and the work that they make. Collective.
class LevelCosts {
 public:
  explicit LevelCosts(const Refinement& refinement);

  /// Of the coarsest level.
  double step() const { return levels_[0].step; }
  /// The particles of one of the scene's groups, on all levels.
  std::size_t count(const Group& group) const { return counts_.at(group.name()); }
  /// Those of all groups, over those that the scene's groups hold now.
  double growth() const { return growth_; }
  std::string description() const;
  /// The same in one sentence.
  std::string notice() const;

 private:
  struct Cost {
    double spacing = 0;
    double step = 0;
    std::size_t fluid = 0;
    std::size_t guards = 0;
    std::size_t solid = 0;

    /// In steps of a particle of fluid, for each second.
    double work() const;
  };

  std::vector<Cost> levels_;
  std::map<std::string, std::size_t> counts_;
  double growth_ = 1;
  int dimensions_;
};

}  // namespace sphagnum
