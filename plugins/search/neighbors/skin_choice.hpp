#pragma once
#include <limits>
#include <sphagnum/state.hpp>

namespace sphagnum {

/// Chooses the skins of neighbour lists at each build. A thick skin makes each loop longer, and a thin one
/// makes builds more frequent, so the best follows from how fast particles approach each other. Time is
/// counted in moves: the updates of the search before which something has moved. No clock is read, so the
/// choice follows from the scene and the device alone.
class SkinChoice {
 public:
  /// For lists within one group, and for those between two. Along a wall the second close much faster.
  struct ByKind {
    double within = 0;
    double between = 0;

    double& of(bool is_within) { return is_within ? within : between; }
  };
  /// What a scene's loops and builds cost.
  struct Load {
    /// Of its largest list.
    double particles;
    double neighbors;
    int dimensions;
    /// What sharing a list among particles adds to its reach, as a fraction of the radius.
    double padding;
    /// The device's compute units; 1 for a CPU.
    double units;
    double thickest_skin;
  };

  void note_move() { ++moves_; }
  /// By how much of the radius particles have approached since the build: as measured, or at most.
  void note_measured(const ByKind& approach);
  void note_bound(double approach);
  /// The skins for a build. It `is_forced` if particles have come or gone, and not because lists wore out.
  ByKind choose(const Load& load, bool is_forced);

  void keep(const State& state);

 private:
  /// For each move, in visits of one neighbour.
  double cost_of(const Load& load, const ByKind& skins, double period) const;

  double moves_ = 0;
  double built_at_ = 0;
  double forced_at_ = 0;
  /// Between the last two forced builds.
  double forced_period_ = std::numeric_limits<double>::infinity();
  /// Approaches for each move.
  ByKind rates_;
  double bound_rate_ = 0;
};

}  // namespace sphagnum
