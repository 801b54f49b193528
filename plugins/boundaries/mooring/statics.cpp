// A mooring rests where its energy is least. That energy is convex, so Newton's method finds the place from
// any start, if it searches along each of its steps. A line that goes slack or meets the bed puts a kink into
// the energy. So it begins with soft lines and rounded kinks, and sharpens both in stages.
#include <Eigen/SparseCholesky>
#include <algorithm>
#include <cmath>

#include "network.hpp"

namespace sphagnum::mooring {
namespace {

/// max(x, 0), rounded over a width, and its slope.
std::pair<double, double> rounded_ramp(double x, double width) {
  const double root = std::hypot(x, width);
  const double value = x > 0 ? (x + root) / 2 : width * width / (2 * (root - x));
  return {value, value / root};
}

class Statics {
 public:
  explicit Statics(Network& network) : network_(network), size_(3 * std::ssize(network.nodes)) {
    for (const Network::Node& node : network.nodes)
      weight_ += network.gravity * std::max(node.mass, network.water_density * node.volume);
    for (const Network::Segment& segment : network.segments) {
      length_ += segment.length;
      greatest_stiffness_ = std::max(greatest_stiffness_, segment.type.axial_stiffness);
    }
    if (weight_ == 0) weight_ = 1e-3 * greatest_stiffness_;
  }

  bool solve() {
    const int stages = std::max(12, static_cast<int>(std::log2(greatest_stiffness_ / weight_) / 2) + 3);
    for (int stage = 0; stage < stages; ++stage) {
      sharpness_ = std::pow(4, stage);
      for (int round = 0; round < 100 && take_newton_step() > 0.01 * weight_ / sharpness_; ++round) {
      }
    }
    return forces(nullptr).lpNorm<Eigen::Infinity>() < 1e-4 * weight_ + 1e-9 * greatest_stiffness_;
  }

 private:
  using Entries = std::vector<Eigen::Triplet<double>>;

  /// On each free node. `entries` get the stiffness matrix.
  Eigen::VectorXd forces(Entries* entries) const {
    const std::vector<Network::Node>& nodes = network_.nodes;
    const Place& up = network_.up;
    Eigen::VectorXd all = Eigen::VectorXd::Zero(size_);
    const auto add = [&](std::size_t node, const Place& force) {
      if (nodes[node].is_free) all.segment<3>(3 * static_cast<Eigen::Index>(node)) += force;
    };
    const auto stiffen = [&](std::size_t node, std::size_t other, const Eigen::Matrix3d& block) {
      for (int k = 0; entries != nullptr && nodes[node].is_free && nodes[other].is_free && k < 9; ++k)
        entries->emplace_back(3 * static_cast<int>(node) + k / 3, 3 * static_cast<int>(other) + k % 3,
                              block(k / 3, k % 3));
    };
    // Tensions are resolved to this, and the bed's forces to a node's share of it.
    const double resolution = weight_ / sharpness_;
    for (const auto& [ends, length, full_stiffness, damping, type] : network_.segments) {
      const double stiffness = std::min(full_stiffness, weight_ * sharpness_ / length);
      const Place span = nodes[ends[1]].position - nodes[ends[0]].position;
      const Place tangent = span.normalized();
      const auto [stretch, slope] = rounded_ramp(span.norm() - length, resolution / stiffness);
      const double sideways = stretch / std::max(span.norm(), 1e-3 * length);
      const Eigen::Matrix3d block = stiffness * (sideways * Eigen::Matrix3d::Identity() +
                                                 (slope - sideways) * tangent * tangent.transpose());
      for (std::size_t k = 0; k < 2; ++k) {
        add(ends.at(k), (k == 0 ? 1 : -1) * stiffness * stretch * tangent);
        stiffen(ends.at(k), ends.at(k), block);
        stiffen(ends.at(k), ends.at(1 - k), -block);
      }
    }
    const double bed_stiffness = weight_ * sharpness_ / length_;
    for (std::size_t k = 0; k < nodes.size(); ++k) {
      const Network::Node& node = nodes[k];
      const auto [depth, slope] =
          std::isfinite(network_.bed)
              ? rounded_ramp(network_.bed - up.dot(node.position),
                             resolution / bed_stiffness / static_cast<double>(nodes.size()))
              : std::pair(0.0, 0.0);
      const double wet = network_.wet_share(node);
      const double bobbing =
          wet > 0 && wet < 1 ? network_.gravity * network_.water_density * node.volume / node.height : 0;
      add(k, (network_.lift(node) + bed_stiffness * depth) * up);
      stiffen(k, k, (bed_stiffness * slope + bobbing) * up * up.transpose());
      // Slack line on a smooth bed rests anywhere, and a held node has no equation of its own.
      for (int axis = 0; entries != nullptr && axis < 3; ++axis)
        entries->emplace_back(3 * static_cast<int>(k) + axis, 3 * static_cast<int>(k) + axis,
                              1e-3 * resolution / length_ + 1e-14 * greatest_stiffness_ / length_);
    }
    return all;
  }

  void move_by(const Eigen::VectorXd& change) {
    for (std::size_t k = 0; k < network_.nodes.size(); ++k)
      network_.nodes[k].position += change.segment<3>(3 * static_cast<Eigen::Index>(k));
  }

  /// Returns the sum of the forces that it has left.
  double take_newton_step() {
    Entries entries;
    const Eigen::VectorXd before = forces(&entries);
    Eigen::SparseMatrix<double> matrix(size_, size_);
    matrix.setFromTriplets(entries.begin(), entries.end());
    Eigen::VectorXd step = Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>>(matrix).solve(before);
    if (!step.allFinite()) return 0;
    step *= std::min(1.0, length_ / step.lpNorm<Eigen::Infinity>());
    // Bisection for where the forces no longer do work along the step.
    const double work = before.dot(step);
    std::array bounds{0.0, 1.0};
    double share = 1;
    move_by(step);
    Eigen::VectorXd after = forces(nullptr);
    for (int round = 0;
         round < 40 && (after.dot(step) < -0.1 * work || (share < 1 && after.dot(step) > 0.1 * work));
         ++round) {
      bounds.at(after.dot(step) < 0 ? 1 : 0) = share;
      move_by(((bounds[0] + bounds[1]) / 2 - share) * step);
      share = (bounds[0] + bounds[1]) / 2;
      after = forces(nullptr);
    }
    return after.lpNorm<1>();
  }

  Network& network_;
  Eigen::Index size_;
  /// The scales of force and length, and the greatest EA.
  double weight_ = 0;
  double length_ = 0;
  double greatest_stiffness_ = 0;
  double sharpness_ = 1;
};

}  // namespace

bool settle(Network& network) {
  const bool is_found = Statics(network).solve();
  for (Network::Node& node : network.nodes) {
    if (!node.is_free) continue;
    node.position += std::max(network.bed - network.up.dot(node.position), 0.0) * network.up;
    node.velocity.setZero();
  }
  network.find_forces();
  return is_found;
}

}  // namespace sphagnum::mooring
