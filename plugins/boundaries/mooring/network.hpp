#pragma once
#include <Eigen/Core>

#include "layout.hpp"

namespace sphagnum::mooring {

using Place = Eigen::Vector3d;

/// The lines of a mooring as masses that are joined by springs (Hall and Goupee 2015), in still water and
/// over a level, rigid bed. It is three-dimensional in any scene. Positions count from the scene's origin.
class Network {
 public:
  /// The first nodes are the layout's points.
  struct Node {
    Place position = Place::Zero();
    Place velocity = Place::Zero();
    /// All that acts on it, as last found.
    Place force = Place::Zero();
    bool is_free = true;
    double mass = 0;
    double volume = 0;
    /// Its buoyancy fades over this height at the surface.
    double height = 0;
    /// Of a sinker or a float: its added mass and its drag, each over the water's density.
    double added_volume = 0;
    double drag_area = 0;
  };
  struct Segment {
    std::array<std::size_t, 2> ends;
    double length;
    /// In N/m and N s/m.
    double stiffness;
    double damping;
    LineType type;
  };
  /// Where a fairlead will be at the end of a step, and how fast.
  struct Target {
    std::size_t node;
    Place position;
    Place velocity;
  };

  /// The layout has its water. Its lines lie straight.
  Network(const World& world, const Layout& layout);

  /// Takes as many sub-steps as the lines need. The fairleads follow cubics to their targets.
  void advance(double step, std::span<const Target> targets);
  /// Finds every node's `force`.
  void find_forces();
  double longest_substep() const { return longest_substep_; }

  /// The share of a node that lies in the water, and the force of gravity and buoyancy on it, upwards.
  double wet_share(const Node& node) const;
  double lift(const Node& node) const {
    return gravity * (water_density * node.volume * wet_share(node) - node.mass);
  }
  /// The elastic one.
  double tension(const Segment& segment) const;

  void keep(const State& state);

  std::vector<Node> nodes;
  std::vector<Segment> segments;
  Place up;
  double gravity;
  double water_density;
  double water_level;
  /// Minus infinity if there is none.
  double bed;

 private:
  /// Finds what changes slowly: each node's drag, and its inertia with the water's.
  void weigh_nodes(double substep);
  void add_up_forces();
  void move_nodes(double substep);

  double bed_friction_;
  double longest_substep_;
  /// For each node: its lift; the matrix that gives its drag from its velocity; and the one that gives its
  /// acceleration from its force, with the drag taken at the sub-step's end.
  std::vector<Place> lifts_;
  std::vector<Eigen::Matrix3d> drags_;
  std::vector<Eigen::Matrix3d> mobilities_;
};

/// Puts the free nodes where they rest, with the others held. Returns whether it has found that.
bool settle(Network& network);

}  // namespace sphagnum::mooring
