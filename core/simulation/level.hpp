#pragma once
#include "pipeline.hpp"
#include "refinement/zones.hpp"

namespace sphagnum {

/// One level of a refined scene: the scene's physics at one spacing, with particles only in and near its
/// zone.
class Level {
 public:
  Level(Nesting& nesting, const Scene& scene, const Zones& zones, std::size_t index);

  /// The longest next step that is stable.
  double longest_step() const;

 private:
  /// The scene has said all that there is to say of its files and shapes.
  bool is_loading_ = true;

 public:
  Context context;
  std::optional<StageList> stages;
  std::optional<Pipeline> pipeline;
};

/// Gives each group the field `spacing`, with the context's.
void declare_spacing(const Context& context);

}  // namespace sphagnum
