// The stage `mooring`: it ties a network of lines to a solid, and reports its forces.
#include <fmt/format.h>

#include <algorithm>
#include <sphagnum/internal/drawing.hpp>
#include <sphagnum/internal/levels.hpp>
#include <sphagnum/support/fittings.hpp>
#include <sphagnum/support/vectors.hpp>
#include <utility>

#include "built_in_plugins.hpp"
#include "mooring_keys.hpp"
#include "network.hpp"

namespace sphagnum::mooring {
namespace {

Vector as_vector(const Place& place) { return {place.x(), place.y(), place.z()}; }

class Mooring : public Stage {
 public:
  Mooring(Context& context, const Options& options)
      : context_(context),
        options_(options),
        solid_(single_solid(context, options.text("of"))),
        name_(claim_table(context, options, "mooring")),
        layout_(read_layout(context, options)) {
    for (std::size_t k = 0; k < layout_.points.size(); ++k) {
      if (layout_.points[k].kind == Point::Kind::fairlead) fairleads_.push_back(k);
    }
    pulls_.resize(3 * fairleads_.size());
    context.solids().attach(solid_, name_, link_);
    stage_on_levels(context).needs_gathering = false;
    drawings_of(context).push_back({name_, "tension", [this] { return drawing(); }});
  }

  void review() override {
    const Pose pose = context_.solids().pose(solid_);
    for (const std::size_t k : fairleads_) {
      Vector place = layout_.points[k].position;
      if (context_.world.dimensions == 2) place[2] = 0;
      warn_if_far(context_, solid_, place, 0.25, layout_.points[k].where,
                  options_.has("file") ? "check its place, or 'translate' the file"
                                       : "check its place and its units");
    }
    complete_layout(context_, options_, pose, layout_);
    lay_out(context_.time, pose);
    const double tension = greatest_force(Point::Kind::fairlead);
    context_.log(LogLevel::info,
                 fmt::format("{}: '{}' starts with a tension of {:.4g} N, and takes sub-steps of {:.3g} s",
                             options_.where().text(), name_, tension, network_->longest_substep()));
    if (solid_.kind() == GroupKind::body) warn_if_jerked(tension);
  }

  void start() override {
    std::vector<std::string> columns{"tension"};
    for (const std::string& axis : axis_names(context_.world.dimensions)) columns.push_back("force_" + axis);
    columns.emplace_back("anchor_tension");
    for (const std::size_t k : fairleads_) {
      if (fairleads_.size() > 1) columns.push_back("tension_" + layout_.points[k].label);
    }
    table_.emplace(context_.output, name_ + ".csv", columns);
  }

  void run() override {
    std::vector<double> tensions;
    Place sum = Place::Zero();
    for (std::size_t first = 0; first < pulls_.size(); first += 3) {
      sum += Place(&pulls_[first]);
      tensions.push_back(Place(&pulls_[first]).norm());
    }
    std::vector<double> row{std::ranges::max(tensions)};
    row.insert(row.end(), sum.begin(), sum.begin() + context_.world.dimensions);
    row.push_back(greatest_force(Point::Kind::anchor));
    if (tensions.size() > 1) row.insert(row.end(), tensions.begin(), tensions.end());
    table_->add_row(context_.time, row);
  }

  double output_bytes() const override { return 20.0 * static_cast<double>(6 + fairleads_.size()); }

 private:
  /// A stage's own state is that of an output, which a replay does not restore. So the solids keep the
  /// lines'.
  struct Link : Attachment {
    explicit Link(Mooring& of) : mooring(of) {}
    Load follow(double time, const Pose& pose) override { return mooring.follow(time, pose); }
    std::vector<Spring> springs() const override { return mooring.springs_; }
    void keep(const State& state) override { mooring.keep_lines(state); }

    Mooring& mooring;
  };

  /// Starts the lines at rest.
  void lay_out(double time, const Pose& pose) {
    Layout placed = layout_;
    for (const std::size_t k : fairleads_) placed.points[k].position = pose.moved(layout_.points[k].position);
    if (!settle(network_.emplace(context_.world, placed))) {
      context_.log(LogLevel::warning,
                   fmt::format("{}: no place of rest was found for '{}', so its lines will move at the start",
                               options_.where().text(), name_));
    }
    time_ = time;
    steps_ = context_.steps;
    springs_.clear();
    // Within a step, a line answers as a damper with its impedance, or as its last segment's own. Over longer
    // times, it is at most as stiff as the whole line.
    for (const auto& [type, ends, length, segments, where] : layout_.lines) {
      const double damping =
          std::max(type.impedance(), type.segment_damping(length / static_cast<double>(segments)));
      for (const std::size_t end : ends) {
        if (layout_.points[end].kind == Point::Kind::fairlead)
          springs_.push_back({layout_.points[end].position, type.axial_stiffness / length, damping});
      }
    }
  }

  Load follow(double time, const Pose& pose) {
    // It has joined a resumed run.
    if (context_.steps > steps_ + 1) lay_out(time, pose);
    const World& world = context_.world;
    std::vector<Network::Target> targets;
    const auto arm_of = [&](std::size_t node) {
      return pose.turned(layout_.points[node].position - pose.pivot);
    };
    for (const std::size_t node : fairleads_) {
      // The line stays where it is when its solid passes a periodic edge.
      const Vector last = as_vector(network_->nodes[node].position);
      const Vector moved = pose.center - world.origin + arm_of(node);
      Vector change = world.separation(moved, last);
      if (world.dimensions == 2) change[2] = 0;
      targets.push_back({node, Place((last + change).data()),
                         Place((pose.velocity + cross(pose.angular_velocity, arm_of(node))).data())});
    }
    network_->advance(time - std::exchange(time_, time), targets);
    steps_ = context_.steps;
    // The solid also accelerates the last half segment. It feels that a step late, which is stable only while
    // it is much the heavier.
    const double most_mass =
        solid_.kind() == GroupKind::body
            ? 0.02 * context_.solids().inertia(solid_).mass / static_cast<double>(fairleads_.size())
            : std::numeric_limits<double>::infinity();
    Load load{.center = pose.center};
    for (std::size_t k = 0; k < fairleads_.size(); ++k) {
      const Network::Node& node = network_->nodes[fairleads_[k]];
      const Vector arm = arm_of(fairleads_[k]);
      const Vector spin = pose.angular_velocity;
      const Vector acceleration =
          pose.acceleration + cross(pose.angular_acceleration, arm) + cross(spin, cross(spin, arm));
      const Vector pull = as_vector(node.force) - std::min(node.mass, most_mass) * acceleration;
      std::ranges::copy(pull, &pulls_[3 * k]);
      load.force = load.force + pull;
      load.torque = load.torque + cross(arm, pull);
    }
    if (!std::isfinite(length(load.force)))
      throw Error(fmt::format("the run has blown up: the lines of '{}' ({}) are no longer finite", name_,
                              options_.where().text()));
    return load;
  }

  void keep_lines(const State& state) {
    std::size_t nodes = network_->nodes.size();
    state.keep("count", nodes);
    // Lines that the scene has changed since are laid out anew.
    if (nodes != network_->nodes.size()) return;
    network_->keep(state);
    state.keep("time", time_);
    state.keep("steps", steps_);
    state.keep("pulls", pulls_);
    pulls_.resize(3 * fairleads_.size());
  }

  /// On a point of that kind. The bed bears what presses an anchor on to it.
  double greatest_force(Point::Kind kind) const {
    double greatest = 0;
    for (std::size_t k = 0; k < layout_.points.size(); ++k) {
      const Network::Node& node = network_->nodes[k];
      const bool is_on_bed = network_->up.dot(node.position) < network_->bed + 1e-3 * node.height;
      const double borne = is_on_bed ? std::min(network_->up.dot(node.force), 0.0) : 0;
      if (layout_.points[k].kind == kind)
        greatest = std::max(greatest, (node.force - borne * network_->up).norm());
    }
    return greatest;
  }

  void warn_if_jerked(double tension) const {
    const double weight = context_.solids().inertia(solid_).mass * network_->gravity;
    if (weight == 0 || tension < 20 * weight) return;
    context_.log(
        LogLevel::warning,
        fmt::format("{}: '{}' starts with {:.3g} times the weight of '{}'; unless that is meant, lengthen it",
                    options_.where().text(), name_, tension / weight, solid_.name()));
  }

  Segments drawing() const {
    Segments all{.values = std::vector<double>(network_->nodes.size())};
    for (const Network::Node& node : network_->nodes)
      all.points.push_back(as_vector(node.position) + context_.world.origin);
    for (const Network::Segment& segment : network_->segments) {
      for (const std::size_t end : segment.ends) {
        all.ends.push_back(static_cast<std::uint32_t>(end));
        all.values[end] = std::max(all.values[end], network_->tension(segment));
      }
    }
    return all;
  }

  Context& context_;
  Options options_;
  Group& solid_;
  std::string name_;
  Layout layout_;
  /// Their indices among the points, and the three components of the force on each.
  std::vector<std::size_t> fairleads_;
  std::vector<double> pulls_;
  Link link_{*this};
  std::vector<Attachment::Spring> springs_;
  std::optional<Network> network_;
  /// Of the network's state.
  double time_ = 0;
  std::int64_t steps_ = 0;
  std::optional<Table> table_;
};

}  // namespace
}  // namespace sphagnum::mooring

void sphagnum::add_mooring(Registry& registry) {
  registry.add(StageType{.name = "mooring",
                         .doc = "Ties a solid to anchors by dynamic lines, which start at rest. It writes "
                                "NAME.csv with the greatest `tension` at a fairlead, "
                                "the `force` of all lines on the solid, and the greatest `anchor_tension`. "
                                "Several fairleads also have `tension_ID` each.",
                         .parameters = mooring::mooring_parameters(),
                         .make = construct<mooring::Mooring>,
                         .phase = Phase::output,
                         .runs_split = true,
                         .steers = true});
}
