#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <sphagnum/bounded_shape.hpp>
#include <sphagnum/internal/crust_shape.hpp>
#include <sphagnum/internal/slices.hpp>
#include <sphagnum/support/point_grid.hpp>

#include "adapters/internals.hpp"
#include "fitting.hpp"
#include "given_spacing.hpp"
#include "parallel/boxes.hpp"
#include "particles/field_roles.hpp"
#include "parts.hpp"
#include "population.hpp"
#include "seams.hpp"
#include "shape_tree.hpp"

namespace sphagnum {
namespace {

/// Particles nearer than this many spacings would push each other apart at once.
constexpr double least_gap = 0.75;

/// With cells much wider than the gap, most searches look into only one or two.
PointGrid grid_for_gap(const World& world, double gap) {
  return {world.axes(), world.periodic, gap, 6 * gap};
}
/// What a particle takes in single precision, roughly. The exact need is checked once the stages are known;
/// this only spares filling a scene that has no chance.
constexpr double fluid_bytes = 160;
constexpr double other_bytes = 80;

bool any_contains(std::span<const std::unique_ptr<Shape>> shapes, const Vector& point) {
  return std::ranges::any_of(shapes, [&](const auto& shape) { return shape->contains(point); });
}

/// Returns how many particles it removed.
template <class Predicate>
std::size_t remove_particles(Shape::Particles& particles, bool allows_threads, const Predicate& is_removed) {
  const std::size_t count = particles.positions.size();
  const std::vector<std::size_t> removed = collect_items<std::size_t>(
      {count, allows_threads}, [&](std::size_t k, std::vector<std::size_t>& found) {
        if (is_removed(particles.positions[k])) found.push_back(k);
      });
  if (removed.empty() && count > 0) return 0;
  std::size_t kept = 0;
  for (std::size_t k = 0; k < count; ++k) {
    if (k - kept < removed.size() && removed[k - kept] == k) continue;
    for (auto& [name, values] : particles.fields) {
      const std::size_t width = values.size() / count;
      for (std::size_t part = 0; part < width; ++part) values[kept * width + part] = values[k * width + part];
    }
    particles.positions[kept++] = particles.positions[k];
  }
  for (auto& [name, values] : particles.fields) values.resize(count == 0 ? 0 : values.size() / count * kept);
  particles.positions.resize(kept);
  return count - kept;
}

/// A field that only some of the particles bring is zero for the others.
void append_particles(Shape::Particles& all, Shape::Particles more, const Location& where) {
  if (all.positions.empty()) std::swap(all, more);
  if (more.positions.empty()) return;
  const std::size_t before = all.positions.size();
  const std::size_t after = before + more.positions.size();
  for (const auto& [name, values] : more.fields)
    all.fields.try_emplace(name, values.size() / more.positions.size() * before);
  for (auto& [name, values] : all.fields) {
    const std::size_t size = values.size() / before * after;
    if (const auto found = more.fields.find(name); found != more.fields.end()) {
      values.insert(values.end(), found->second.begin(), found->second.end());
      if (values.size() != size)
        throw InputError(
            where, fmt::format("'{}' has another number of components here than in an earlier shape", name));
    }
    values.resize(size);
  }
  all.positions.insert(all.positions.end(), more.positions.begin(), more.positions.end());
}

/// Files come with their own spelling, and with arrays such as `id` whose fields cannot be set.
void match_field_names(const Context& context, Group& group, Shape::Particles& particles,
                       const Location& where) {
  const auto folded = [](char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
  };
  for (const Field* field : group.fields()) {
    auto found = particles.fields.find(field->name());
    if (found == particles.fields.end()) {
      found = std::ranges::find_if(particles.fields, [&](const auto& entry) {
        return !group.find(entry.first) && std::ranges::equal(entry.first, field->name(), {}, folded, folded);
      });
    }
    if (found == particles.fields.end()) continue;
    auto entry = particles.fields.extract(found);
    std::string name = field->name();
    if (field == &group.id() || field == &group.position() || starts_afresh(*field) ||
        field->declaration().type == FieldType::key) {
      do {
        name.insert(0, "file_");
      } while (particles.fields.contains(name));
      const auto is_integer = [](double value) {
        return value == std::floor(value) && std::abs(value) < 0x1p31;
      };
      if (field == &group.id() && entry.mapped().size() == particles.positions.size() &&
          std::ranges::all_of(entry.mapped(), is_integer))
        group.declare({.name = name, .type = FieldType::integer, .where = where});
      context.log(LogLevel::info, fmt::format("{}: the group sets its own '{}', so this one becomes '{}'",
                                              where.text(), field->name(), name));
    }
    entry.key() = name;
    particles.fields.insert(std::move(entry));
  }
}

void wrap_into_periods(const World& world, std::vector<Vector>& points) {
  for (std::size_t axis = 0; axis < world.axes(); ++axis) {
    const double period = world.period(axis);
    if (period == 0) continue;
    for (Vector& point : points)
      point.at(axis) -= period * std::floor((point.at(axis) - world.periodic.min.at(axis)) / period);
  }
}

void warn_if_longer_than_period(const Context& context, const Box& box, const Location& where) {
  const World& world = context.world;
  for (std::size_t axis = 0; axis < world.axes(); ++axis) {
    const double length = box.max.at(axis) - box.min.at(axis);
    if (world.period(axis) == 0 || length <= world.period(axis) - least_gap * world.spacing.value_or(0))
      continue;
    context.log(
        LogLevel::warning,
        fmt::format(
            "{}: this shape is longer than the periodic range along {}, so its ends overlap; shorten it",
            where.text(), axis_names(3)[axis]));
  }
}

/// A group that has `places` or is `separate` has more shapes than the scene lists.
const Location& place_of_shape(const GroupDescription& group, std::size_t index) {
  return group.fill[std::min(index, group.fill.size() - 1)].options.where();
}

/// While it lasts, the scene has the spacing of one group, so that shapes fill that finely.
class OwnSpacing {
 public:
  OwnSpacing(const Context& context, const Group& group)
      : spacing_(context.world.spacing), scenes_(spacing_) {
    if (const std::optional<double> own = notes_on(context, group).spacing) spacing_ = own;
  }
  OwnSpacing(const OwnSpacing&) = delete;
  OwnSpacing& operator=(const OwnSpacing&) = delete;
  ~OwnSpacing() { spacing_ = scenes_; }

 private:
  std::optional<double>& spacing_;
  std::optional<double> scenes_;
};

/// The part of a group that a level needs. Null stands for all of it.
const FilledPart* part_to_fill(const Context& context, const Group& group) {
  const std::optional<FilledPart>& part = context.internals().filled_part;
  const bool is_whole = context.solids().moves(group) || (part && part->moves && is_solid(group.kind()));
  return part && !is_whole ? &*part : nullptr;
}

/// While it lasts, shapes fill little more than that part. Copies are filled apart from their places.
class FilledBox {
 public:
  FilledBox(const Context& context, const GroupDescription& group) : box_(context.world.filled_box) {
    const FilledPart* part = part_to_fill(context, context.group(group.name));
    if (part != nullptr && !group.keys.has("places")) box_ = part->bounds;
  }
  FilledBox(const FilledBox&) = delete;
  FilledBox& operator=(const FilledBox&) = delete;
  ~FilledBox() { box_.reset(); }

 private:
  std::optional<Box>& box_;
};

/// A deformable group's terrain reaches as deep as the walls that bear it.
void deepen_crusts(const Context& context, const std::vector<Region>& regions) {
  Box walls = Box::none();
  std::vector<CrustShape*> crusts;
  for (std::size_t k = 0; k < regions.size(); ++k) {
    for (const auto& shape : regions[k].fill) {
      const GroupKind kind = context.groups[k]->kind();
      const auto* bounded = dynamic_cast<const BoundedShape*>(shape.get());
      if (bounded != nullptr && kind == GroupKind::wall) walls.take_in(bounded->bounds());
      auto* crust = dynamic_cast<CrustShape*>(shape.get());
      if (crust != nullptr && kind == GroupKind::deformable) crusts.push_back(crust);
    }
  }
  for (CrustShape* crust : crusts) crust->fill_down_to(walls.min.at(context.world.axes() - 1));
}

std::vector<Region> make_regions(Context& context, const Scene& scene) {
  double count = 0;
  double bytes = 0;
  std::pair<double, Location> largest;
  std::vector<Region> regions;
  for (const GroupDescription& group : scene.groups) {
    Region& region = regions.emplace_back();
    const OwnSpacing spacing(context, context.group(group.name));
    const FilledBox box(context, group);
    for (const auto& entry : group.cut) {
      if (!region.cut.emplace_back(entry.type->make(context, entry.options))->is_given()) continue;
      throw InputError(
          entry.options.where(),
          fmt::format("'{}' has no inside, so it cannot cut; use a shape such as 'box'", entry.type->name));
    }
    for (const auto& entry : group.fill) region.fill.push_back(entry.type->make(context, entry.options));
    context.internals().solids->arrange(context.group(group.name), region);
  }
  deepen_crusts(context, regions);
  for (std::size_t index = 0; index < regions.size(); ++index) {
    const GroupDescription& group = scene.groups[index];
    const Region& region = regions[index];
    Group& made = context.group(group.name);
    const OwnSpacing spacing(context, made);
    double counted = 0;
    for (std::size_t k = 0; k < region.fill.size(); ++k) {
      const double more = region.fill[k]->estimated_count();
      if (!(more <= largest.first)) largest = {more, place_of_shape(group, k)};
      counted += more;
    }
    if (is_filled_in_parts(context, made, region)) made.ranks = context.ranks;
    count += counted;
    bytes += counted / static_cast<double>(made.ranks.count()) *
             (group.kind == GroupKind::fluid ? fluid_bytes : other_bytes) *
             static_cast<double>(bytes_of(context.world.real)) / 4;
  }
  const auto memory = static_cast<double>(context.device.info().memory_bytes);
  // A level fills only a part of each shape.
  if (context.internals().filled_part ||
      (count <= std::numeric_limits<std::int32_t>::max() && bytes <= memory))
    return regions;
  throw InputError(
      largest.second,
      fmt::format(
          "with this shape the scene has about {:.3g} particles, which need about {:.3g} bytes; the device "
          "has {:.3g}, and a scene holds at most 2^31 particles. Check the units, or widen the spacing",
          count, bytes, memory));
}

/// Contacts want the true shapes of solids under any scheme.
bool needs_fitting(const Context& context, const GroupDescription& group) {
  if (fills_true_shapes(context)) return group.kind != GroupKind::points;
  return is_solid(group.kind) && !context.of_kind(GroupKind::body).empty();
}

/// Where the fluids that keep their places are, if true shapes overlap.
struct EarlierFluids {
  bool contains(const Vector& point) const {
    return std::ranges::any_of(trees, [&](const RegionTree* tree) { return tree->contains(point); });
  }
  bool allows_threads() const { return std::ranges::all_of(trees, &RegionTree::allows_threads); }

  std::vector<const RegionTree*> trees;
};

/// There are no `seams` for one body of many, which is filled apart from its place.
Shape::Particles fill_group(const Context& context, const GroupDescription& group, const Region& region,
                            const RegionTree& tree, const SolidRegions& solids, Seams* seams,
                            const EarlierFluids& fluids = {}) {
  std::optional<Fitting> fitting;
  if (needs_fitting(context, group)) fitting.emplace(context, context.group(group.name), solids);
  const bool is_fitted = fitting && fitting->moves_particles();
  const Group& made = context.group(group.name);
  const auto is_displaced = [&](const Vector& point) { return is_fitted && solids.displaces(made, point); };
  const Ranks& ranks = context.group(group.name).ranks;
  const double gap = least_gap * context.world.spacing.value_or(1);
  Shape::Particles all;
  PointGrid earlier = grid_for_gap(context.world, gap);
  std::vector<PointRun> runs;
  std::size_t covered = 0;
  for (std::size_t k = 0; k < region.fill.size(); ++k) {
    const Shape& shape = *region.fill[k];
    const Location& where = place_of_shape(group, k);
    Shape::Particles particles = ranks.is_split() ? Shape::Particles{shape.fill_part(ranks)} : shape.fill();
    if (!shape.is_given() && !ranks.any(!particles.positions.empty())) {
      context.log(LogLevel::warning,
                  fmt::format("{}: this shape is too small to hold a particle", where.text()));
    }
    if (const FilledPart* part = part_to_fill(context, made))
      remove_particles(particles, true, [&](const Vector& point) { return !part->contains(point); });
    match_field_names(context, context.group(group.name), particles, where);
    if (shape.is_given()) warn_of_other_spacing(context, group, particles, where);
    remove_particles(particles, tree.cut.allows_threads(),
                     [&](const Vector& point) { return tree.cut.contains(point); });
    if (!shape.is_given() && context.world.periods() != Vector{})
      warn_if_longer_than_period(context, box_around(particles.positions).merged(ranks), where);
    if (!shape.is_given() && seams != nullptr) seams->add(context.group(group.name), particles.positions);
    if (fitting) {
      const Inside inside = [&](const Vector& point) {
        return shape.contains(point) && !tree.cut.contains(point) &&
               !tree.fill.any_of_first_contains(k, point) && !is_displaced(point) && !fluids.contains(point);
      };
      const bool allows_threads = tree.allows_threads() && solids.allows_threads() && fluids.allows_threads();
      Shape::Particles traced = is_fitted ? Shape::Particles{} : particles;
      Shape::Particles& own = is_fitted ? particles : traced;
      remove_particles(own, allows_threads, [&](const Vector& point) {
        return is_displaced(point) || (!shape.is_given() && tree.fill.any_of_first_contains(k, point));
      });
      if (!fluids.trees.empty()) {
        covered += ranks.sum(remove_particles(own, allows_threads,
                                              [&](const Vector& point) { return fluids.contains(point); }));
      }
      fitting->add(own, inside, shape.is_given(), allows_threads);
    }
    if (seams != nullptr) wrap_into_periods(context.world, particles.positions);
    if (k > 0 && !shape.is_given() && !is_fitted) {
      if (ranks.is_split())
        earlier.add(points_of_others(context, all.positions, runs, particles.positions, gap));
      const std::size_t doubled =
          ranks.sum(remove_particles(particles, tree.fill.allows_threads(), [&](const Vector& point) {
            return tree.fill.any_of_first_contains(k, point) || earlier.has_point_near(point);
          }));
      if (doubled > 0)
        context.log(LogLevel::info,
                    fmt::format("{}: {} particles of this shape overlap an earlier one, and are left out",
                                where.text(), doubled));
    }
    const auto is_made = [](const auto& later) { return !later->is_given(); };
    if (std::ranges::any_of(std::span(region.fill).subspan(k + 1), is_made)) earlier.add(particles.positions);
    if (ranks.is_split()) {
      note_shape(particles, k);
      runs.push_back({all.positions.size(), particles.positions.size(), box_around(particles.positions)});
    }
    append_particles(all, std::move(particles), where);
  }
  if (fitting) fitting->finish(all);
  if (covered == 0) return all;
  const bool is_left = ranks.any(!all.positions.empty());
  context.log(
      is_left ? LogLevel::info : LogLevel::warning,
      fmt::format("{}: {} particles of '{}' lie in a fluid that is listed earlier, and are left out{}",
                  group.name.where.text(), covered, group.name.value,
                  is_left ? "" : ". None is left; list a bubble or a drop before the fluid around it"));
  return all;
}

Shape::Particles fill_many_bodies(const Context& context, const GroupDescription& description) {
  Group& group = context.group(description.name);
  return context.internals().solids->fill_many(group, [&](const Region& region) {
    const RegionTree tree(context.world, region);
    SolidMover::Filled filled{
        fill_group(context, description, region, tree, SolidRegions(group, tree), nullptr)};
    if (auto traced = context.internals().true_shapes.extract(&group))
      filled.shape = std::move(traced.mapped());
    return filled;
  });
}

/// Those of the points that may be within `distance` of a box. Periodic directions rule out none.
std::vector<Vector> points_near(const World& world, std::span<const Vector> points, const Box& box,
                                double distance) {
  const Box wide = widened(box, distance, Scalar::float64);
  return collect_items<Vector>({points.size()}, [&](std::size_t k, std::vector<Vector>& near) {
    for (std::size_t axis = 0; axis < world.axes(); ++axis) {
      if (world.period(axis) == 0 && (points[k][axis] < wide.min[axis] || points[k][axis] > wide.max[axis]))
        return;
    }
    near.push_back(points[k]);
  });
}

void displace_fluid(const Context& context, const Scene& scene, const std::vector<RegionTree>& regions,
                    Population& population) {
  const double gap = least_gap * context.world.spacing.value_or(0);
  Box wet = Box::none();
  for (std::size_t k = 0; k < regions.size(); ++k) {
    if (scene.groups[k].kind == GroupKind::fluid) wet.take_in(box_around(population[k].positions));
  }
  PointGrid solids = grid_for_gap(context.world, gap);
  bool allows_threads = true;
  std::vector<std::pair<const RegionTree*, Pose>> solid_regions;
  for (std::size_t k = 0; k < regions.size(); ++k) {
    if (!is_solid(scene.groups[k].kind)) continue;
    // Fitted fluid has given way to all that has an inside.
    if (fills_true_shapes(context) &&
        std::ranges::none_of(context.region(*context.groups[k]).fill, &Shape::is_given))
      continue;
    solid_regions.emplace_back(&regions[k], context.solids().pose(*context.groups[k]));
    solids.add(points_near(context.world, population[k].positions, wet, gap));
    allows_threads = allows_threads && regions[k].allows_threads();
  }
  if (solid_regions.empty()) return;
  for (std::size_t k = 0; k < regions.size(); ++k) {
    if (scene.groups[k].kind != GroupKind::fluid) continue;
    const std::size_t displaced = context.groups[k]->ranks.sum(
        remove_particles(population[k], allows_threads, [&](const Vector& point) {
          return std::ranges::any_of(
                     solid_regions,
                     [&](const auto& solid) { return solid.first->contains(solid.second.unmoved(point)); }) ||
                 solids.has_point_near(point);
        }));
    if (displaced == 0) continue;
    context.log(LogLevel::info,
                fmt::format("{}: {} particles of '{}' lie in or against a solid, and are left out",
                            scene.groups[k].name.where.text(), displaced, scene.groups[k].name.value));
  }
}

/// Two fluids or two solids in one place are twice as dense there.
void warn_of_overlaps(const Context& context, const Scene& scene, const std::vector<RegionTree>& regions,
                      const Population& population) {
  for (std::size_t later = 0; later < regions.size(); ++later) {
    for (std::size_t earlier = 0; earlier < later; ++earlier) {
      const GroupDescription& group = scene.groups[later];
      if (group.kind == GroupKind::points || group.kind != scene.groups[earlier].kind) continue;
      if (group.kind == GroupKind::fluid && fills_true_shapes(context)) continue;
      if (is_soil(*context.groups[later]) || is_soil(*context.groups[earlier])) continue;
      const std::size_t count = context.groups[later]->ranks.sum(static_cast<std::size_t>(
          std::ranges::count_if(population[later].positions,
                                [&](const Vector& point) { return regions[earlier].contains(point); })));
      if (count == 0) continue;
      context.log(
          LogLevel::warning,
          fmt::format("{}: {} particles of '{}' lie inside '{}'; take one out of the other with 'cut'",
                      group.name.where.text(), count, group.name.value, scene.groups[earlier].name.value));
    }
  }
}

}  // namespace

bool Region::contains(const Vector& point) const {
  return any_contains(fill, point) && !any_contains(cut, point);
}

Population fill_shapes(Context& context, const Scene& scene) {
  const std::vector<Region>& regions = context.internals().regions = make_regions(context, scene);
  std::vector<RegionTree> trees;
  trees.reserve(regions.size());
  for (const Region& region : regions) trees.emplace_back(context.world, region);
  Population population;
  Seams seams(context, scene);
  const SolidRegions solids(context, trees);
  EarlierFluids fluids;
  context.internals().is_in_solid = [&](const Vector& point) { return solids.contains(point); };
  for (std::size_t k = 0; k < regions.size(); ++k) {
    Group& group = *context.groups[k];
    const OwnSpacing spacing(context, group);
    const FilledBox box(context, scene.groups[k]);
    if (context.solids().holds_many(group)) {
      population.push_back({fill_many_bodies(context, scene.groups[k])});
    } else {
      const bool shares_space = group.kind() == GroupKind::fluid && fills_true_shapes(context);
      population.push_back({fill_group(context, scene.groups[k], regions[k], trees[k], solids, &seams,
                                       shares_space ? fluids : EarlierFluids{})});
      if (shares_space) fluids.trees.push_back(&trees[k]);
      context.internals().solids->adopt(group, population[k].positions);
    }
    if (context.solids().moves(group)) wrap_into_periods(context.world, population[k].positions);
  }
  if (!context.internals().filled_part) seams.refuse_misfits();
  if (!context.of_kind(GroupKind::fluid).empty()) displace_fluid(context, scene, trees, population);
  warn_of_overlaps(context, scene, trees, population);
  context.internals().is_in_solid = nullptr;
  for (std::size_t k = 0; k < regions.size(); ++k) {
    if (context.groups[k]->ranks.is_split())
      number_part(context.ranks, population[k], regions[k].fill.size());
  }
  return population;
}

}  // namespace sphagnum
