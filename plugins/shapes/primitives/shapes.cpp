// Boxes and tanks lie on a lattice from their own corner; round shapes take the lattice of the scene.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <sphagnum/internal/concurrent_shape.hpp>
#include <sphagnum/internal/true_shape.hpp>

#include <sphagnum/support/lattice.hpp>
#include "built_in_plugins.hpp"

namespace sphagnum {
namespace {

/// A face that rounding moves by more than this share of its box is a warning, and otherwise a notice.
constexpr double harmless_rounding = 0.02;

/// The box of `min` and `max`, rounded to whole rows.
Lattice box_lattice(const Context& context, const Options& options, const char* shape) {
  Lattice lattice(context.world, options.where());
  lattice.corner = options.vector("min");
  const Vector max = options.vector("max");
  for (std::size_t axis = 0; axis < lattice.axes; ++axis) {
    const double length = max.at(axis) - lattice.corner.at(axis);
    if (length <= 0)
      throw InputError(options.where("max"),
                       fmt::format("'max' must lie above 'min' along {}", axis_names(3)[axis]));
    lattice.last.at(axis) = std::floor(length / lattice.spacing + 0.500001);
    if (shape == nullptr || fills_true_shapes(context) ||
        std::abs(lattice.last.at(axis) - length / lattice.spacing) < 1e-4)
      continue;
    const double rounded = lattice.last.at(axis) * lattice.spacing;
    const double share = std::abs(rounded - length) / length;
    // A shape with no row at all has a warning of its own.
    const bool is_large = share > harmless_rounding + 1e-9 && rounded > 0;
    context.log(
        is_large ? LogLevel::warning : LogLevel::info,
        fmt::format(
            "{}: the +{} face of this {} moves from {:.9g} to {:.9g}, to hold whole rows of particles{}",
            options.where().text(), axis_names(3)[axis], shape, max.at(axis),
            lattice.corner.at(axis) + rounded,
            is_large ? fmt::format(". That is {:.1f} % of its length; choose a spacing that divides {:.9g}, "
                                   "or move the face",
                                   100 * share, length)
                     : ""));
  }
  return lattice;
}

class BoxShape : public LatticeShape, public ConcurrentShape {
 public:
  BoxShape(const Context& context, const Options& options)
      : context_(context), options_(options), box_{options.vector("min"), options.vector("max")} {
    if (context.world.spacing) box_lattice(context, options, nullptr);
  }

  double estimated_count() const override { return box_lattice(context_, options_, nullptr).count(); }
  std::vector<Vector> fill_part(const Ranks& ranks) const override {
    return box_lattice(context_, options_, "box").points([](const Vector&) { return true; }, ranks);
  }
  bool contains(const Vector& point) const override {
    const double slack = boundary_slack(context_.world);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (point.at(axis) < box_.min.at(axis) - slack || point.at(axis) > box_.max.at(axis) + slack)
        return false;
    }
    return true;
  }
  Box bounds() const override { return box_; }

 private:
  const Context& context_;
  const Options& options_;
  Box box_;
};

class TankShape : public LatticeShape, public ConcurrentShape {
 public:
  TankShape(const Context& context, const Options& options)
      : inside_(box_lattice(context, options, "tank")), outside_(inside_), hollow_(inside_) {
    const World& world = context.world;
    const double layers =
        options.has("layers")
            ? options.real("layers")
            : std::ceil(context.support.value_or(3 * inside_.spacing) / inside_.spacing - 1e-6);
    std::vector<Text> open{{top_face(world)}};
    if (options.has("open")) open = options.names("open");
    for (const Text& face : open) {
      if (world.dimensions == 2 && face.value.ends_with('z'))
        throw InputError(face.where, "a 2-D tank has no z faces; its top is +y");
    }
    for (std::size_t axis = 0; axis < world.axes(); ++axis) {
      const auto is_closed = [&](const char* side) {
        return world.period(axis) == 0 &&
               std::ranges::count(open, side + axis_names(3)[axis], &Text::value) == 0;
      };
      if (is_closed("-")) outside_.first.at(axis) -= layers;
      if (is_closed("+")) outside_.last.at(axis) += layers;
      if (!fills_true_shapes(context)) continue;
      const double rows = (options.vector("max").at(axis) - inside_.corner.at(axis)) / inside_.spacing;
      if (world.period(axis) == 0) hollow_.last.at(axis) = rows;
      if (world.period(axis) == 0 && !is_closed("+")) outside_.last.at(axis) = rows;
    }
  }

  double estimated_count() const override { return outside_.count() - inside_.count(); }
  bool contains(const Vector& point) const override { return outside_.holds(point) && !hollow_.holds(point); }
  Box bounds() const override { return outside_.box(); }
  std::vector<Vector> fill_part(const Ranks& ranks) const override {
    Lattice rows = outside_;
    for (double& last : rows.last) last = std::floor(last + 0.500001);
    return rows.points([](const Vector&) { return true; }, ranks, &inside_);
  }

 private:
  static std::string top_face(const World& world) {
    const Vector up = world.up();
    const auto* steepest = std::ranges::max_element(up, {}, [](double part) { return std::abs(part); });
    return (*steepest > 0 ? "+" : "-") + axis_names(3)[static_cast<std::size_t>(steepest - up.begin())];
  }

  Lattice inside_;
  Lattice outside_;
  /// The same as `inside_`, but not rounded if the scheme fills true shapes.
  Lattice hollow_;
};

/// The points within a radius of a centre, or of the line between two points and not beyond its ends.
class RoundShape : public LatticeShape, public ConcurrentShape {
 public:
  RoundShape(const Context& context, const Options& options)
      : world_(context.world),
        where_(options.where()),
        from_(options.vector(options.has("center") ? "center" : "from")),
        to_(options.has("center") ? from_ : options.vector("to")),
        radius_(options.real("radius")),
        length_(std::hypot(to_[0] - from_[0], to_[1] - from_[1], to_[2] - from_[2])) {
    if (options.has("to") && length_ == 0)
      throw InputError(options.where("to"), "a cylinder's 'to' must differ from its 'from'");
  }

  double estimated_count() const override {
    const bool is_flat = world_.dimensions == 2;
    const double disc = std::numbers::pi * radius_ * radius_;
    const double volume =
        length_ > 0 ? length_ * (is_flat ? 2 * radius_ : disc) : disc * (is_flat ? 1 : 4 * radius_ / 3);
    return volume / std::pow(Lattice(world_, where_).spacing, world_.dimensions);
  }

  Box bounds() const override {
    Box box;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      box.min.at(axis) = std::min(from_.at(axis), to_.at(axis)) - radius_;
      box.max.at(axis) = std::max(from_.at(axis), to_.at(axis)) + radius_;
    }
    return box;
  }

  std::vector<Vector> fill_part(const Ranks& ranks) const override {
    return fill_within_bounds(world_, where_, *this, ranks);
  }

  bool contains(const Vector& point) const override {
    double squared = 0;
    double along = 0;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const double offset = point.at(axis) - from_.at(axis);
      squared += offset * offset;
      if (length_ > 0) along += offset * (to_.at(axis) - from_.at(axis)) / length_;
    }
    const double slack = boundary_slack(world_);
    return along >= -slack && along <= length_ + slack &&
           squared - along * along <= (radius_ + slack) * (radius_ + slack);
  }

 private:
  const World& world_;
  Location where_;
  Vector from_;
  Vector to_;
  double radius_;
  double length_;
};

Parameter place(const char* name, const char* doc) {
  return {.name = name, .type = ParameterType::vector, .doc = doc, .unit = "m"};
}

}  // namespace

void add_shapes(Registry& registry) {
  const Parameter min = place("min", "The corner with the least coordinates.");
  const Parameter max =
      place("max", "The opposite corner. Except under `flow`, it moves to hold whole rows of particles.");
  const Parameter radius{.name = "radius", .doc = "Its radius.", .unit = "m", .positive = true};
  registry.add(ShapeType{
      "box", "A box, with particles half a spacing inside its faces.", {min, max}, construct<BoxShape>});
  registry.add(ShapeType{"tank",
                         "Walls outside a box. Periodic directions have none.",
                         {min,
                          max,
                          {.name = "open",
                           .type = ParameterType::names,
                           .doc = "The faces with no wall. Default: the top.",
                           .optional = true,
                           .choices = {"-x", "+x", "-y", "+y", "-z", "+z"}},
                          {.name = "layers",
                           .type = ParameterType::integer,
                           .doc = "Default: enough to fill the scheme's support, or else 3.",
                           .optional = true,
                           .min = 1}},
                         construct<TankShape>});
  registry.add(ShapeType{
      "sphere", "A ball; a disc in 2-D.", {place("center", "Its centre."), radius}, construct<RoundShape>});
  registry.add(ShapeType{"cylinder",
                         "A cylinder; a rectangle in 2-D.",
                         {place("from", "One end of its axis."), place("to", "The other end."), radius},
                         construct<RoundShape>});
}

}  // namespace sphagnum
