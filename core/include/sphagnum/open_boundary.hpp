#pragma once
#include <sphagnum/stage.hpp>

namespace sphagnum {

/// Particles that continue a fluid beyond an open boundary. They have all its fields, and count as neighbours
/// in every term in which the fluid does. A term's statements act on them only as far as its neighbours need
/// the results, and never where they set `position`, its rate, `velocity`, `density` or `pressure`. They are
/// not among the context's groups, so no scheme integrates them, no output sees them, and analysis sees only
/// where they are.
struct Buffer {
  Group& fluid;
  Group& particles;
  /// The `step` of each runs before every evaluation, as a scheme's update does, with `dt` the time since the
  /// last one. They may move a particle no farther than `dt` times the `velocity` that they find.
  std::vector<Term> updates;
};

/// A stage through which particles enter and leave. Whatever their order in the scene, open boundaries act
/// in the order of their names.
class OpenBoundary : public Stage {
 public:
  /// The groups are filled, and may still be changed.
  virtual void place() = 0;
  /// Adds and removes particles: once before the first evaluation, and then before each step.
  virtual void exchange() = 0;
  /// Whether a position is on it or just beyond it, so that the lack of a wall there is no gap.
  virtual bool covers(const Vector& /*position*/) const { return false; }
  /// The greatest speed that it could give the fluid, once the groups are filled and before `place`.
  /// Collective.
  virtual double expected_speed() const { return 0; }

 protected:
  OpenBoundary(Context& context, std::string name);

  /// It must come from the constructor.
  Buffer& add_buffer(Group& fluid);
  /// Makes particles of a buffer's fluid at positions that count from the origin, with the fields that
  /// `initial` and the terms' `start` give them. They wait to be copied, in a group that lasts until the next
  /// call.
  Group& make_newcomers(const Buffer& buffer, std::span<const Vector> positions);

 private:
  Context& context_;
  std::string name_;
};

}  // namespace sphagnum
