#pragma once
// What stages know of a scene that has `refine`. Each level is a context of its own, with one spacing. The
// scene's context keeps the output and the motion of solids. Internal to the library.
#include <sphagnum/internal/guards.hpp>
#include <sphagnum/stage.hpp>

namespace sphagnum {

/// Whether the context is that of a refined scene, or one of its levels.
bool is_refined(const Context& context);
/// From the coarsest on. It is empty unless this is a refined scene's own context, from Stage::review on.
std::span<Context* const> levels_of(const Context& scene);
/// Null unless the context is a level.
const Context* scene_of(const Context& level);
/// Null unless the context is a level, and not the first.
const Context* coarser_level(const Context& level);
/// Whether a place, in the scene's coordinates, is this level's. It is true for any other context.
bool owns_place(const Context& level, const Vector& place);

/// How a stage takes part in a refined scene. Its constructor may change this.
struct StageOnLevels {
  /// Whether the levels have such a stage too. By default, they have all but those for output.
  std::optional<bool> is_repeated;
  /// Whether the scene's groups must hold the particles of all levels when it runs.
  bool needs_gathering = true;
  /// The place of an opening. Only the level there repeats it.
  std::optional<Box> opening;
};
StageOnLevels& stage_on_levels(const Context& context);

/// The stages that repeat one of a refined scene. If there are none, the stage itself.
std::vector<Stage*> stages_at_work(const Context& scene, Stage& stage);
template <class Type>
std::vector<Type*> at_work(const Context& scene, Type& stage) {
  std::vector<Type*> stages;
  for (Stage* each : stages_at_work(scene, stage)) stages.push_back(dynamic_cast<Type*>(each));
  return stages;
}

/// Fills one of a refined scene's groups with the particles that the levels have now, on this rank.
void gather_levels(const Context& scene, const Group& group);

/// Where fluid changes its level, each fine particle's mass goes at once between its place and the coarse
/// one's.
struct MassJump {
  Vector from;
  Vector to;
  double mass;
};
/// It is told the fluid's name, and the jumps of all ranks in the scene's coordinates.
using JumpListener = std::function<void(const std::string&, std::span<const MassJump>)>;
/// It does nothing unless this is a refined scene's own context.
void listen_for_jumps(const Context& scene, JumpListener listener);

/// What a SolidMover must also do in a refined scene. The levels' movers follow that of the scene.
class LeadingMover {
 public:
  virtual ~LeadingMover() = default;
  /// Steps the bodies to the context's time, under the loads that the levels have found.
  virtual void lead(double step) = 0;
};

}  // namespace sphagnum
