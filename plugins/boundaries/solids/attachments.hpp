#pragma once
#include "bodies.hpp"

namespace sphagnum {

/// What the host steps together with the solids, such as mooring lines. A body's pose at the end of a step
/// follows from its state at the start. So they catch up while the device evaluates the fluid, and their pull
/// belongs to the same time as its loads.
class Attachments {
 public:
  void add(const Group& group, std::string name, Attachment& attachment) {
    entries_.push_back({&group, std::move(name), &attachment});
  }
  void prepare(std::span<const Solid> solids);

  /// Shortens a step until their pull on a body is stable.
  double limit_step(double longest) const;
  /// Has the attached bodies' poses read while the device is idle.
  void fetch_poses(const Bodies& bodies) const;
  /// Moves them on to `time`, and gives their pulls to the bodies, whose states are from `body_time`.
  void follow(double time, Bodies* bodies, double body_time) const;

  void keep(const State& state) const;

 private:
  struct Entry {
    const Group* group;
    std::string name;
    Attachment* attachment;
  };

  std::vector<Entry> entries_;
  std::vector<std::pair<const Solid*, std::vector<Attachment*>>> by_solid_;
};

}  // namespace sphagnum
