#pragma once
#include <sphagnum/stage.hpp>

#include "frame.hpp"
#include "series.hpp"

namespace sphagnum {

/// GROUP_surface.pvd: the meshes that a wall or body was filled from, where they are in each frame.
class SolidSurface {
 public:
  static bool is_had_by(const Context& context, const Group& group);

  SolidSurface(Context& context, const Group& group, const Location& where, Encoding encoding);

  void start() { series_.start(); }
  void keep(const State& state) { series_.keep(state); }
  /// Notes the present pose. `write` may then be called from another thread.
  void take();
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
  /// None if it has not moved: the series then lists the last file again.
  std::optional<std::filesystem::path> file_;
};

}  // namespace sphagnum
