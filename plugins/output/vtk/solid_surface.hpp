#pragma once
#include <sphagnum/stage.hpp>
#include <sphagnum/support/material_points.hpp>

#include "frame.hpp"
#include "series.hpp"

namespace sphagnum {

/// GROUP_surface.pvd: the meshes that a solid was filled from, where they are in each frame.
class SolidSurface {
 public:
  static bool is_had_by(const Context& context, const Group& group);
  /// Collective.
  static MaterialPoints vertices_of(const Context& context, const Group& elastic);

  SolidSurface(Context& context, const Group& group, const Location& where, Encoding encoding);

  void start() { series_.start(); }
  void keep(const State& state) { series_.keep(state); }
  const Group& group() const { return group_; }
  /// Notes the present pose, or where the `vertices_of` an elastic group are. `write` may then be called from
  /// another thread.
  void take(std::vector<Vector> deformed);
  void write(double time);
  /// Of one frame after the first.
  double bytes() const;

 private:
  const Context& context_;
  const Group& group_;
  /// Each with the index of the pose that moves it.
  std::vector<std::pair<const Shape::Surface*, std::size_t>> parts_;
  Encoding encoding_;
  Series series_;
  std::vector<Pose> poses_;
  std::vector<Vector> deformed_;
  /// None if it has not moved: the series then lists the last file again.
  std::optional<std::filesystem::path> file_;
};

}  // namespace sphagnum
