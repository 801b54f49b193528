#include "sensor.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <sphagnum/internal/group_notes.hpp>
#include <sphagnum/internal/kernel_profile.hpp>
#include <sphagnum/internal/levels.hpp>
#include <sphagnum/internal/true_shape.hpp>

#include <sphagnum/support/column_index.hpp>
#include <sphagnum/support/vectors.hpp>

namespace sphagnum {
namespace {

constexpr double most_sites = 1e5;

Vector read_point(const Setting& setting, const Constants& constants) {
  const Setting keys{Setting::Form::map, setting.text, {setting}, {{"at"}}};
  return Options(keys, {{.name = "at", .type = ParameterType::vector}}, constants, "a point").vector("at");
}

/// Around all particles, with a margin. It is endless along periodic axes, and absent without particles.
std::optional<Box> occupied_box(const Context& context, double margin) {
  const World& world = context.world;
  std::optional<Box> all;
  for (const Group* group : context.groups) {
    Box box = group->size() > 0 ? measure_extent(group->position().values(), {}).box : Box::none();
    box = box.merged(group->ranks);
    if (box.is_empty()) continue;
    for (std::size_t axis = 0; axis < world.axes(); ++axis) {
      const double beyond = world.period(axis) > 0 ? std::numeric_limits<double>::infinity() : margin;
      box.min[axis] += world.origin[axis] - beyond;
      box.max[axis] += world.origin[axis] + beyond;
      if (!all) continue;
      box.min[axis] = std::min(box.min[axis], all->min[axis]);
      box.max[axis] = std::max(box.max[axis], all->max[axis]);
    }
    all = box;
  }
  return all;
}

bool meets(const Box& box, const Sites& sites, const Vector& start, std::size_t axes) {
  double first = 0;
  double last = sites.length;
  for (std::size_t axis = 0; axis < axes; ++axis) {
    const double low = box.min[axis] - start[axis];
    const double high = box.max[axis] - start[axis];
    const double slope = sites.direction[axis];
    if (slope == 0) {
      if (low > 0 || high < 0) return false;
      continue;
    }
    first = std::max(first, (slope > 0 ? low : high) / slope);
    last = std::min(last, (slope > 0 ? high : low) / slope);
  }
  return first <= last;
}

}  // namespace

double Shares::wet() const {
  // The ramp is symmetric about 1/2, so a surface stays where it is. Its flat ends hide lone drops, and the
  // unevenness of a sum over particles.
  return std::clamp((fluid / std::max(1 - solid, 1 - buried) - 0.2) / 0.6, 0.0, 1.0);
}

Sensor::Sensor(Context& context, const Options& options, bool reads_gases)
    : context_(context),
      groups_(reads_gases ? context.select(options) : select_liquids(context, options)),
      where_(options.where("at")),
      name_(options.text("name").value),
      has_own_radius_(options.has("radius")) {
  stage_on_levels(context).needs_gathering = false;
  const World& world = context.world;
  context.output.claim(name_ + ".csv", options.where("name"));
  if (groups_.empty())
    throw InputError(options.where("groups"), fmt::format("'{}' has no group to measure; name one", name_));
  if (!options.has("radius") && !context.support && !world.spacing) {
    throw InputError(options.where(), fmt::format("'{}' needs the key 'radius', since the scene has no "
                                                  "'spacing'; give about three times that of its particles",
                                                  name_));
  }
  radius_ = options.has("radius") ? options.real("radius")
            : context.support     ? *context.support
                                  : 3 * *world.spacing;
  if (radius_ > longest_reach(world.periods())) {
    throw InputError(
        options.where("radius"),
        fmt::format("the radius {:g} is not less than half of a periodic range; give '{}' a shorter 'radius'",
                    radius_, name_));
  }
  kernel_scale_ = (world.dimensions == 2 ? 7 : 10.5) / std::numbers::pi / std::pow(radius_, world.dimensions);
  profile_ = kernel_profile(context);
  for (double& value : profile_) value /= std::pow(radius_, world.dimensions);
  if (options.has("follow")) {
    followed_ = &context.group(options.text("follow"));
    context.solids().refuse_many(*followed_, options.where("follow"));
    if (followed_->kind() == GroupKind::fluid || is_soil(*followed_)) {
      throw InputError(
          options.where("follow"),
          fmt::format(
              "'{}' is a {}, which has no one motion to follow; name a wall, a body or an elastic solid",
              followed_->name(), is_soil(*followed_) ? "soil" : "fluid"));
    }
  }
  read_sites(options);
}

double Sensor::tabulated_kernel(double distance) const {
  const double place = distance / radius_ * static_cast<double>(profile_.size() - 1);
  const std::size_t below = std::min(static_cast<std::size_t>(place), profile_.size() - 2);
  return std::lerp(profile_[below], profile_[below + 1], place - static_cast<double>(below));
}

void Sensor::read_sites(const Options& options) {
  const Setting& at = options.setting("at");
  const bool is_list = !at.items.empty() && at.items[0].form == Setting::Form::list;
  std::vector<Vector>& points = sites_.points;
  for (const Setting& point : is_list ? std::span(at.items) : std::span(&at, 1))
    points.push_back(read_point(point, context_.world.constants));
  if (options.has("to")) {
    if (is_list) throw InputError(where_, "with 'to', 'at' is the start of a line; give one point");
    const Vector from = points[0];
    const Vector to = options.vector("to");
    const double length = std::hypot(to[0] - from[0], to[1] - from[1], to[2] - from[2]);
    const double count =
        options.has("count")
            ? options.real("count")
            : 1 + std::max(1.0, std::round(length / context_.world.spacing.value_or(radius_ / 3)));
    if (count > most_sites) {
      throw InputError(
          options.where("to"),
          fmt::format("this line would have {:.3g} points, and can have {:g}; check the units, or "
                      "give a lower 'count'",
                      count, most_sites));
    }
    points.resize(static_cast<std::size_t>(count));
    for (std::size_t k = 0; k < points.size(); ++k) {
      for (std::size_t axis = 0; axis < 3; ++axis)
        points[k][axis] = std::lerp(from[axis], to[axis], static_cast<double>(k) / (count - 1));
    }
  } else if (options.has("count")) {
    throw InputError(options.where("count"), "'count' is for a line; give its end as 'to'");
  }
  if (options.has("labels")) {
    for (const Text& label : options.names("labels")) {
      if (!is_identifier("a" + label.value))
        throw InputError(label.where, "a label becomes part of a column's name; use letters, digits and '_'");
      endings_.push_back("_" + label.value);
    }
    if (endings_.size() == points.size()) return;
    throw InputError(
        options.where("labels"),
        fmt::format("there are {} labels for {} points; give one for each", endings_.size(), points.size()));
  }
  for (std::size_t k = 0; k < points.size(); ++k)
    endings_.push_back(is_list || points.size() > 1 ? fmt::format("_{}", k) : "");
}

void Sensor::prepare_readings(const std::vector<std::string>& columns, const std::vector<Text>& fields) {
  std::set<std::string> taken{"time"};
  for (const std::string& ending : endings_) {
    for (const std::string& column : columns) {
      if (taken.insert(columns_.emplace_back(column + ending)).second) continue;
      throw InputError(
          where_, fmt::format("'{}' would have two columns called '{}'; choose other fields or labels", name_,
                              columns_.back()));
    }
  }
  fields_ = fields;
  for (const Group* group : context_.groups) {
    if (std::ranges::count(groups_, group) == 0) continue;
    for (const Text& name : fields) reads.push_back(&group->field(name.value));
  }
}

void Sensor::add_view(const Context& context) {
  const bool is_scaled = &context != &context_ && !has_own_radius_;
  View& view = views_.emplace_back(&context, is_scaled ? *context.support : radius_);
  for (const Group* group : context.groups) {
    const bool is_fitted = is_solid(group->kind()) && fills_true_shapes(context) && group->rest_density;
    if (std::ranges::count(groups_, group->name(), &Group::name) > 0) {
      std::vector<const Field*> own;
      own.reserve(fields_.size());
      for (const Text& name : fields_) own.push_back(&group->field(name.value));
      view.measured.emplace_back(context.world, *group, view.radius, own, is_fitted);
    } else if (is_solid(group->kind())) {
      view.solids.emplace_back(context.world, *group, view.radius, std::vector<const Field*>{}, is_fitted);
    }
  }
}

const Sensor::View& Sensor::view_at(const Vector& place) const {
  return *std::ranges::find_if(views_, [&](const View& view) { return owns_place(*view.context, place); });
}

bool Sensor::is_on_level(const View& view, const Sites& sites) const {
  // The coarsest level is everywhere around the others.
  if (sites.length > 0 && &view == views_.data()) return true;
  return std::ranges::any_of(sites.points, [&](const Vector& start) {
    const auto steps = static_cast<std::int64_t>(std::min(sites.length, longest_ray_) / view.radius);
    for (std::int64_t step = 0; step <= steps + (sites.length > 0 ? 1 : 0); ++step) {
      if (owns_place(*view.context, start + static_cast<double>(step) * view.radius * sites.direction))
        return true;
    }
    return false;
  });
}

Sites Sensor::look() {
  Sites sites = sites_;
  if (followed_ != nullptr && context_.solids().moves(*followed_)) {
    const Pose pose = context_.solids().pose(*followed_);
    for (Vector& point : sites.points) point = pose.moved(point);
    sites.direction = pose.turned(sites.direction);
  }
  if (material_points_) sites.points = material_points_->places();
  for (View& view : views_) {
    view.is_needed = is_on_level(view, sites);
    if (!view.is_needed) continue;
    for (Nearby& nearby : view.measured) nearby.update(sites);
    for (Nearby& nearby : view.solids) nearby.update(sites);
  }
  return sites;
}

void Sensor::review() {
  for (const Context* level : levels_of(context_)) add_view(*level);
  if (views_.empty()) add_view(context_);
  const World& world = context_.world;
  if (followed_ != nullptr && is_elastic(*followed_)) {
    material_points_.emplace(world, *followed_, sites_.points);
    for (std::size_t site = 0; site < site_count(); ++site) {
      if (material_points_->distance(site) < 1.5) continue;
      throw InputError(where_,
                       fmt::format("({:.9g}) is not in '{}', so '{}' cannot move with it; give a point in "
                                   "its shapes or on their surface",
                                   fmt::join(std::span(sites_.points[site]).first(world.axes()), ", "),
                                   followed_->name(), name_));
    }
  } else if (followed_ != nullptr && !context_.solids().moves(*followed_)) {
    context_.log(LogLevel::warning,
                 fmt::format("{}: '{}' stays in place, since '{}' is no body and has no 'motion' to follow",
                             where_.text(), name_, followed_->name()));
  }
  const std::optional<Box> box = occupied_box(context_, radius_);
  if (!box) return;
  for (const Vector& point : sites_.points) {
    double reach = 0;
    for (std::size_t axis = 0; axis < world.axes(); ++axis)
      reach += world.period(axis) > 0
                   ? world.period(axis)
                   : std::abs(point[axis] - box->min[axis]) + std::abs(box->max[axis] - point[axis]);
    longest_ray_ = std::max(longest_ray_, std::min(reach, most_sites * radius_));
  }
  const Sites sites = look();
  std::size_t doubted = 0;
  std::string first;
  for (std::size_t site = 0; site < sites.points.size(); ++site) {
    const std::string reason = meets(*box, sites, sites.points[site], world.axes())
                                   ? doubt(sites, site)
                                   : "lies outside all groups; check its place and its units";
    if (reason.empty() || doubted++ > 0) continue;
    first = fmt::format("({:.9g}) {}", fmt::join(std::span(sites_.points[site]).first(world.axes()), ", "),
                        reason);
  }
  if (doubted == 0) return;
  context_.log(LogLevel::warning,
               fmt::format("{}: '{}' at {}{}", where_.text(), name_, first,
                           doubted > 1 ? fmt::format(", and {} more of its points", doubted - 1) : ""));
}

void Sensor::start() { table_.emplace(context_.output, name_ + ".csv", columns_); }

void Sensor::run() { table_->add_row(context_.time, readings()); }

std::vector<double> Sensor::readings() {
  const Sites sites = look();
  std::vector<double> row;
  for (std::size_t site = 0; site < sites.points.size(); ++site) measure(sites, site, row);
  return row;
}

std::vector<Parameter> sensor_parameters(const std::string& stage, const std::vector<Parameter>& own) {
  using enum ParameterType;
  std::vector<Parameter> parameters{
      {.name = "name", .type = text, .doc = "The table's name.", .default_value = yaml(stage)},
      {.name = "at", .type = list, .doc = "A point, a list of points, or the start of a line.", .unit = "m"},
      {.name = "to", .type = vector, .doc = "The end of the line.", .unit = "m", .optional = true},
      {.name = "count",
       .type = integer,
       .doc = "The points of the line, with both ends. Default: one a spacing.",
       .optional = true,
       .min = 2},
      {.name = "labels",
       .type = names,
       .doc = "One for each point, to end its columns' names. Default: several points count from 0.",
       .optional = true},
      {.name = "follow",
       .type = text,
       .doc = "A moving wall, a body or an elastic solid that carries it. Points are given as that group's "
              "shapes are.",
       .optional = true}};
  parameters.insert(parameters.end(), own.begin(), own.end());
  parameters.insert(parameters.end(), {every_parameter(), groups_parameter(),
                                       radius_parameter("the scheme's support, or else 3 spacings")});
  return parameters;
}

}  // namespace sphagnum
