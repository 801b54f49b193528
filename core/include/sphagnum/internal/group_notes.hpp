#pragma once
// What materials and stages tell each other, and `run.json`, about a group. Internal to the library.
#include <sphagnum/context.hpp>

namespace sphagnum {

struct GroupNotes {
  /// The file of a `totals` that sums the whole group, or empty.
  std::string totals;
  /// The greatest of any particle in any step, as a share of the rest density. Zero while it is under 5 %.
  double density_error = 0;

  /// A fluid's own equation of state, as the scene gives it.
  struct OwnState {
    std::optional<double> sound_speed;
    std::optional<double> exponent;
    Location where;
    /// By the scheme. If not, the scene is refused.
    bool is_taken = false;
  };
  std::optional<OwnState> own_state;
  /// The scheme flow counts a fluid as a gas if another is far denser.
  bool is_gas = false;
  /// In N/m, by the fluid on the other side. Null stands for a free surface.
  std::map<const Group*, double> surface_tensions;

  /// As the scene gives them.
  const Options* keys = nullptr;
  /// Of a group that is finer than the scene.
  std::optional<double> spacing;
  /// The scheme moves this deformable group. If not, the scene is refused.
  bool is_deformed = false;
};

/// Whether fluid goes around such a group.
inline bool is_solid(GroupKind kind) { return kind != GroupKind::fluid && kind != GroupKind::points; }
inline bool is_elastic(const Group& group) { return group.material == "elastic"; }
inline bool is_soil(const Group& group) { return group.material == "soil"; }

GroupNotes& notes_on(const Context& context, const Group& group);

Groups without_gases(const Context& context, Groups groups);
/// The groups that the parameter `groups` names; without it the fluids that are no gases, or else all.
Groups select_liquids(const Context& context, const Options& options);

}  // namespace sphagnum
