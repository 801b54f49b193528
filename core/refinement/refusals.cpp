#include "refusals.hpp"

#include <fmt/format.h>

#include <sphagnum/support/vectors.hpp>

#include "adapters/internals.hpp"
#include "gathering.hpp"
#include "program/file_keys.hpp"

namespace sphagnum {
namespace {

/// What a particle of fluid takes in single precision, roughly, with its lists.
constexpr double particle_bytes = 300;

[[noreturn]] void refuse(const Location& where, const std::string& what, const std::string& remedy) {
  throw InputError(where,
                   fmt::format("{}, which cannot yet be refined; {}, or leave out 'refine'", what, remedy));
}

bool is_followed(const Scene& scene, const Group& group) {
  return std::ranges::any_of(
      scene.refine, [&](const RefinedBox& box) { return box.follow && box.follow->value == group.name(); });
}

void refuse_unfollowable(const Context& context, const Text& name) {
  const Group& group = context.group(name);
  if (context.solids().moves(group)) return;
  throw InputError(name.where,
                   fmt::format("'{}' has no motion as a whole that a box could follow; name a body, or "
                               "a group that has a 'motion'",
                               name.value));
}

void warn_unless_around(const Context& context, const RefinedBox& box) {
  const World& world = context.world;
  const Group& group = context.group(*box.follow);
  const Box around = box_around(group.position().values()).merged(group.ranks);
  const Vector apart =
      world.separation(world.origin + (around.min + around.max) / 2, (box.box.min + box.box.max) / 2);
  const Vector widths = around.max - around.min + (box.box.max - box.box.min);
  for (std::size_t axis = 0; axis < world.axes(); ++axis) {
    if (!(2 * std::abs(apart[axis]) > widths[axis])) continue;
    return context.log(
        LogLevel::warning,
        fmt::format("{}: this box holds no part of '{}', which it follows; give it in the scene's "
                    "coordinates, where it is at the start",
                    box.where.text(), group.name()));
  }
}

}  // namespace

void refuse_unrefinable_groups(const Context& context, const Scene& scene) {
  const Location& where = scene.refine[0].where;
  const auto scheme = std::ranges::find(scene.stages, Phase::scheme,
                                        [](const Entry<StageType>& entry) { return entry.type->phase; });
  if (scheme == scene.stages.end() || scheme->type->name != "flow") {
    throw InputError(where,
                     fmt::format("'refine' needs the scheme flow, and this scene has {}; list 'flow' under "
                                 "'stages' in place of any other, or leave out 'refine'",
                                 scheme == scene.stages.end() ? "none" : scheme->type->name));
  }
  if (!context.world.spacing) throw InputError(where, "'refine' halves the scene's 'spacing'; give one");
  for (const Group* group : context.groups) {
    const std::string named = fmt::format("'{}' is of the kind '{}'", group->name(), group->material);
    if (group->kind() == GroupKind::deformable) refuse(group->where, named, "make it a wall or a body");
    if (group->kind() == GroupKind::points && !is_followed(scene, *group))
      refuse(group->where, named, "leave it out");
    if (context.solids().holds_many(*group))
      refuse(group->where, fmt::format("'{}' holds many bodies", group->name()),
             "give each a group of its own");
  }
  if (context.of_kind(GroupKind::fluid).empty())
    throw InputError(where, "'refine' is for fluids, and this scene has none; leave it out");
  if (dynamic_cast<const LeadingMover*>(&context.solids()) == nullptr)
    refuse(where, "a plugin moves this scene's solids", "leave it out");
}

void refuse_unrefinable_stages(const Context& context, const Scene& scene) {
  for (const RefinedBox& box : scene.refine) {
    if (box.follow) refuse_unfollowable(context, *box.follow);
  }
  for (const Group* group : context.groups) {
    if (group->kind() != GroupKind::points &&
        std::ranges::any_of(context.region(*group).fill, &Shape::is_given))
      refuse(group->where, fmt::format("'{}' has its particles from a file of points", group->name()),
             "fill it from shapes or a mesh");
    if (group->kind() == GroupKind::fluid && !has_group(context.internals().scheme_scope->groups, group))
      refuse(group->where, fmt::format("'{}' is a fluid that flow does not move", group->name()),
             "make it a wall");
  }
  for (const Term& term : terms_of(context)) {
    if (keys_of(term).is_frozen)
      refuse(term.where, fmt::format("'{}' has frozen neighbours", term.name), "leave it out");
    if (context.internals().stages_on_levels[term.role.stage_key].is_repeated == false)
      refuse(term.where, fmt::format("'{}' both moves a solid and acts on particles", term.stage),
             "make it two stages");
  }
  const Context::Internals& internals = context.internals();
  const auto has_place = [](const auto& entry) { return entry.second.opening.has_value(); };
  if (std::ranges::count_if(internals.stages_on_levels, has_place) < std::ssize(internals.open_boundaries))
    refuse(scene.refine[0].where, "a plugin opens this scene's boundary", "take an 'inlet' or an 'outlet'");
}

void review_zones(const Context& context, const Zones& zones) {
  const World& world = context.world;
  double count = 0;
  Box all = Box::none();
  for (const Group* group : context.groups) {
    all.take_in(box_around(group->position().values()).merged(group->ranks));
    for (std::size_t level = 0; level <= zones.finest(); ++level) {
      const std::size_t coarse = group->ranks.sum(rows_on_level(*group, zones, level).size());
      count += std::ldexp(static_cast<double>(coarse), static_cast<int>(level) * world.dimensions);
    }
  }
  for (const RefinedBox& box : zones.boxes()) {
    bool is_outside = false;
    for (std::size_t axis = 0; axis < world.axes(); ++axis) {
      is_outside =
          is_outside || (world.period(axis) == 0 && (box.box.min[axis] > all.max[axis] + world.origin[axis] ||
                                                     box.box.max[axis] < all.min[axis] + world.origin[axis]));
    }
    if (box.follow) warn_unless_around(context, box);
    if (is_outside && !box.follow)
      context.log(LogLevel::warning,
                  fmt::format("{}: this box lies outside all groups; check its place and its units",
                              box.where.text()));
  }
  const double bytes = count / static_cast<double>(context.ranks.count()) * particle_bytes *
                       static_cast<double>(bytes_of(world.real)) / 4;
  if (bytes <= static_cast<double>(context.device.info().memory_bytes)) return;
  throw InputError(
      std::ranges::max(zones.boxes(), {}, &RefinedBox::levels).where,
      fmt::format("with this box the scene has about {:.3g} particles, which need about {:.3g} bytes; the "
                  "device has {:.3g}. Make the box smaller, or give it fewer 'levels'",
                  count, bytes, static_cast<double>(context.device.info().memory_bytes)));
}

}  // namespace sphagnum
