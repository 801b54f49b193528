#include "network.hpp"

#include <Eigen/LU>
#include <algorithm>
#include <cmath>
#include <numbers>

namespace sphagnum::mooring {
namespace {

/// Drag and added mass are found again after so many sub-steps.
constexpr std::int64_t substeps_between_weighings = 8;

double volume_of(const Network::Segment& segment) {
  return std::numbers::pi / 4 * segment.type.diameter * segment.type.diameter * segment.length;
}

/// Of the semi-implicit Euler method, for the fastest swing that each node could have.
double stable_substep(const Network& network) {
  std::vector<std::array<double, 2>> sums(network.nodes.size());
  for (const Network::Segment& segment : network.segments) {
    for (const std::size_t end : segment.ends)
      sums[end] = {sums[end][0] + 2 * segment.stiffness, sums[end][1] + 2 * segment.damping};
  }
  double longest = std::numeric_limits<double>::infinity();
  for (std::size_t k = 0; k < sums.size(); ++k) {
    const Network::Node& node = network.nodes[k];
    const double decay = sums[k][1] / node.mass / 2;
    const double bobbing = network.gravity * network.water_density * node.volume / node.height;
    if (node.is_free)
      longest =
          std::min(longest, 1.6 / (decay + std::sqrt(decay * decay + (sums[k][0] + bobbing) / node.mass)));
  }
  return longest;
}

}  // namespace

Network::Network(const World& world, const Layout& layout)
    : up(world.up().data()),
      gravity(Place(world.gravity.data()).norm()),
      water_density(*layout.water_density),
      water_level(*layout.water_level - up.dot(Place(world.origin.data()))),
      bed(layout.bed.value_or(-std::numeric_limits<double>::infinity()) - up.dot(Place(world.origin.data()))),
      bed_friction_(layout.bed_friction) {
  for (const Point& point : layout.points) {
    Node& node =
        nodes.emplace_back(Node{.position = Place(point.position.data()) - Place(world.origin.data()),
                                .is_free = point.kind == Point::Kind::free});
    if (!node.is_free) continue;
    node.mass = point.mass;
    node.volume = point.volume;
    node.height = std::cbrt(point.volume);
    node.added_volume = point.added_mass * point.volume;
    node.drag_area = point.drag_area;
  }
  for (const auto& [type, ends, length, count, where] : layout.lines) {
    const double piece = length / static_cast<double>(count);
    const double damping = type.segment_damping(piece);
    for (std::size_t k = 1, last = ends[0]; k <= count; ++k) {
      const std::size_t next = k == count ? ends[1] : nodes.size();
      const double share = static_cast<double>(k) / static_cast<double>(count);
      if (k < count)
        nodes.push_back(
            {.position = (1 - share) * nodes[ends[0]].position + share * nodes[ends[1]].position});
      const Segment& segment =
          segments.emplace_back(Segment{{last, next}, piece, type.axial_stiffness / piece, damping, type});
      for (const std::size_t end : segment.ends) {
        nodes[end].mass += type.mass_per_length * piece / 2;
        nodes[end].volume += volume_of(segment) / 2;
        nodes[end].height = std::max({nodes[end].height, piece / 2, type.diameter});
      }
      last = next;
    }
  }
  longest_substep_ = stable_substep(*this);
  lifts_.resize(nodes.size());
  drags_.resize(nodes.size());
  mobilities_.resize(nodes.size());
}

double Network::wet_share(const Node& node) const {
  return std::clamp(0.5 + (water_level - up.dot(node.position)) / node.height, 0.0, 1.0);
}

double Network::tension(const Segment& segment) const {
  return segment.stiffness *
         std::max((nodes[segment.ends[1]].position - nodes[segment.ends[0]].position).norm() - segment.length,
                  0.0);
}

void Network::weigh_nodes(double substep) {
  const Eigen::Matrix3d identity = Eigen::Matrix3d::Identity();
  // The drags and the added masses, first in water of unit density.
  std::vector<Eigen::Matrix3d>& added = mobilities_;
  for (std::size_t k = 0; k < nodes.size(); ++k) {
    drags_[k] = nodes[k].drag_area / 2 * nodes[k].velocity.norm() * identity;
    added[k] = nodes[k].added_volume * identity;
  }
  for (const Segment& segment : segments) {
    const LineType& type = segment.type;
    const Place tangent = (nodes[segment.ends[1]].position - nodes[segment.ends[0]].position).normalized();
    const Eigen::Matrix3d along = tangent * tangent.transpose();
    const Eigen::Matrix3d across = identity - along;
    for (const std::size_t end : segment.ends) {
      const Place& velocity = nodes[end].velocity;
      drags_[end] += type.diameter * segment.length / 4 *
                     (type.drag * (across * velocity).norm() * across +
                      type.axial_drag * std::numbers::pi * std::abs(tangent.dot(velocity)) * along);
      added[end] += volume_of(segment) / 2 * (type.added_mass * across + type.axial_added_mass * along);
    }
  }
  for (std::size_t k = 0; k < nodes.size(); ++k) {
    const double density = water_density * wet_share(nodes[k]);
    lifts_[k] = lift(nodes[k]) * up;
    drags_[k] *= density;
    mobilities_[k] = (nodes[k].mass * identity + density * added[k] + substep * drags_[k]).inverse().eval();
  }
}

void Network::add_up_forces() {
  for (std::size_t k = 0; k < nodes.size(); ++k) nodes[k].force = lifts_[k] - drags_[k] * nodes[k].velocity;
  for (const Segment& segment : segments) {
    Node& first = nodes[segment.ends[0]];
    Node& second = nodes[segment.ends[1]];
    const Place span = second.position - first.position;
    const double length = span.norm();
    if (length == 0) continue;
    const Place tangent = span / length;
    const Place pull = (segment.stiffness * std::max(length - segment.length, 0.0) +
                        segment.damping * tangent.dot(second.velocity - first.velocity)) *
                       tangent;
    first.force += pull;
    second.force -= pull;
  }
}

void Network::find_forces() {
  weigh_nodes(0);
  add_up_forces();
}

void Network::move_nodes(double substep) {
  for (std::size_t k = 0; k < nodes.size(); ++k) {
    Node& node = nodes[k];
    if (!node.is_free) continue;
    node.velocity += substep * (mobilities_[k] * node.force);
    // The bed takes the speed with which a node would sink into it, and Coulomb's share of that along it.
    const double sinking = (bed - up.dot(node.position)) / substep - up.dot(node.velocity);
    if (sinking > 0) {
      // It pushes along `up` alone, though the added mass turns the answer.
      const Place answer = mobilities_[k] * up;
      node.velocity += sinking / up.dot(answer) * answer;
      const Place slip = node.velocity - up.dot(node.velocity) * up;
      if (bed_friction_ > 0 && !slip.isZero(0)) {
        const Place way = slip.normalized();
        node.velocity -=
            std::min(bed_friction_ * sinking * way.dot(mobilities_[k] * way) / up.dot(answer), slip.norm()) *
            way;
      }
    }
    node.position += substep * node.velocity;
  }
}

void Network::advance(double step, std::span<const Target> targets) {
  std::vector<Target> starts;
  for (const Target& target : targets)
    starts.push_back({target.node, nodes[target.node].position, nodes[target.node].velocity});
  const auto count =
      step > 0 ? std::max<std::int64_t>(std::llround(std::ceil(step / longest_substep_)), 1) : 0;
  const double substep = step / static_cast<double>(count);
  for (std::int64_t done = 0; done < count; ++done) {
    if (done % substeps_between_weighings == 0) weigh_nodes(substep);
    add_up_forces();
    move_nodes(substep);
    // Hermite's cubic.
    const double s = static_cast<double>(done + 1) / static_cast<double>(count);
    for (std::size_t k = 0; k < targets.size(); ++k) {
      const auto& [node, position, velocity] = starts[k];
      const Place chord = targets[k].position - position;
      const Place bend = (1 - s) * (step * velocity - chord) - s * (step * targets[k].velocity - chord);
      nodes[node].position = position + s * chord + s * (1 - s) * bend;
      nodes[node].velocity = (1 - s) * velocity + s * targets[k].velocity;
    }
  }
  for (const auto& [node, position, velocity] : targets) {
    nodes[node].position = position;
    nodes[node].velocity = velocity;
  }
  find_forces();
}

void Network::keep(const State& state) {
  std::vector<double> numbers;
  for (const Node& node : nodes) {
    for (const Place* vector : {&node.position, &node.velocity})
      numbers.insert(numbers.end(), vector->begin(), vector->end());
  }
  state.keep("nodes", numbers);
  if (!state.is_restoring()) return;
  for (std::size_t k = 0; k < nodes.size(); ++k) {
    nodes[k].position = Place(&numbers.at(6 * k));
    nodes[k].velocity = Place(&numbers.at(6 * k + 3));
  }
  find_forces();
}

}  // namespace sphagnum::mooring
