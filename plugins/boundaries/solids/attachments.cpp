#include "attachments.hpp"

namespace sphagnum {

void Attachments::prepare(std::span<const Solid> solids) {
  for (const Solid& solid : solids) {
    std::vector<Attachment*> own;
    for (const Entry& entry : entries_) {
      if (entry.group == solid.group) own.push_back(entry.attachment);
    }
    if (!own.empty()) by_solid_.emplace_back(&solid, std::move(own));
  }
}

double Attachments::limit_step(double longest) const {
  for (const auto& [solid, attachments] : by_solid_) {
    if (!solid->is_body()) continue;
    double squared_frequency = 0;
    double damping_rate = 0;
    for (const Attachment* attachment : attachments) {
      for (const auto& [point, stiffness, damping] : attachment->springs()) {
        const double mobility = mobility_at(*solid, point);
        squared_frequency += stiffness * mobility;
        damping_rate += damping * mobility;
      }
    }
    longest = std::min({longest, 1 / std::sqrt(squared_frequency), 0.7 / damping_rate});
  }
  return longest;
}

void Attachments::fetch_poses(const Bodies& bodies) const {
  for (const auto& entry : by_solid_) {
    if (entry.first->is_body()) bodies.poses(*entry.first);
  }
}

void Attachments::follow(double time, Bodies* bodies, double body_time) const {
  for (const auto& [solid, attachments] : by_solid_) {
    const Pose pose = solid->is_body()
                          ? Steering{bodies->poses(*solid)[0], body_time}.at(time)
                          : about(solid->center, solid->moves() ? solid->driven_pose(time) : Pose{});
    Load sum;
    for (Attachment* attachment : attachments) {
      const auto [force, torque, center] = attachment->follow(time, pose);
      sum.force = sum.force + force;
      sum.torque = sum.torque + torque + cross(center - pose.center, force);
    }
    if (solid->is_body()) bodies->set_pull(*solid, sum);
  }
}

void Attachments::keep(const State& state) const {
  for (const Entry& entry : entries_) {
    if (!state.is_restoring() || state.has(entry.name)) entry.attachment->keep(state.part(entry.name));
  }
}

}  // namespace sphagnum
