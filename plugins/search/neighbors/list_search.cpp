#include "list_search.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <sphagnum/internal/launching.hpp>
#include <utility>

#include "embedded/kernels/plugins/search/neighbors/build_lists.cl.hpp"
#include "embedded/kernels/plugins/search/neighbors/count_visits.cl.hpp"
#include "embedded/kernels/plugins/search/neighbors/walk.cl.hpp"

namespace sphagnum {
namespace {

/// That of a PairSearch whose skin nobody has set.
constexpr double default_skin = 0.1;

bool is_unchanged(const Group& group, const Group::Mark& since) {
  return !group.reordered_since(since) && group.travel_since(since) == 0;
}

/// Where each particle has its own list, one work-group builds those of a whole tile.
bool builds_tiles(const DeviceInfo& device) { return device.largest_work_group >= tile_rows(1); }

/// Room for the rows that a build has needed, and for them to grow as far as one buffer allows.
std::size_t rows_to_allocate(std::size_t needed, std::size_t row_bytes, const DeviceInfo& device) {
  const std::size_t roomy = needed + needed / 8 + 64;
  const std::size_t most = device.largest_buffer_bytes / row_bytes - Array::spare_rows;
  return needed < most ? std::min(roomy, most) : roomy;
}

}  // namespace

ListSearch::ListSearch(const Context& context) : context_(context), period_(context.world.periods()) {}

std::size_t ListSearch::member_of(Group* group) {
  const auto index =
      static_cast<std::size_t>(std::ranges::find(members_, group, &Member::group) - members_.begin());
  if (index == members_.size()) members_.push_back({group});
  return index;
}

void ListSearch::require(const Pairs& pairs, const Location& where) {
  if (std::ranges::count(lists_, pairs, &List::pairs) > 0) return;
  if (pairs.radius > longest_reach(period_)) {
    throw InputError(
        where,
        fmt::format("the radius {:g} is not less than half of a periodic range, so a particle would meet "
                    "another twice; make the range longer than {:g}, or the radius shorter",
                    pairs.radius, 2 * pairs.radius));
  }
  lists_.push_back({pairs, member_of(pairs.target), member_of(pairs.source),
                    Array(context_.device, Scalar::uint32), Array(context_.device, Scalar::uint32, 0, 64)});
}

double ListSearch::reach_of(const List& list, double of_skin) const {
  return std::min(list.pairs.radius * (1 + of_skin), longest_reach(period_));
}

double ListSearch::measured_approach(const List& list) const {
  const Member& target = members_[list.target];
  const Member& source = members_[list.source];
  // Two particles have come closer by at most the difference of their moves. Where a flow goes mostly one
  // way, the boxes around the moves bound that better than their lengths do.
  Vector apart{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    apart.at(axis) = std::max(target.moves.box.max.at(axis) - source.moves.box.min.at(axis),
                              source.moves.box.max.at(axis) - target.moves.box.min.at(axis));
  }
  const double lengths = target.moves.longest + source.moves.longest;
  return std::isfinite(lengths) ? std::min(lengths, std::hypot(apart[0], apart[1], apart[2])) : lengths;
}

double ListSearch::unmeasured_approach(const List& list) const {
  const Member& target = members_[list.target];
  const Member& source = members_[list.source];
  return target.group->travel_since(target.measured) + source.group->travel_since(source.measured);
}

bool ListSearch::holds(const List& list) const {
  return measured_approach(list) + unmeasured_approach(list) <= reach_of(list, list.skin) - list.pairs.radius;
}

void ListSearch::measure_moves() {
  std::vector<Member*> moved;
  std::vector<MovedPoints> sets;
  // A group's moves on all ranks also bound those of its halos.
  for (Member& member : members_) {
    if (!member.group->ranks.any(member.group->travel_since(member.measured) != 0)) continue;
    moved.push_back(&member);
    sets.push_back({&member.group->position().values(), &member.index->sorted()});
  }
  const std::vector<std::array<Extent, 2>> extents = measure_extents(sets, period_);
  for (std::size_t k = 0; k < moved.size(); ++k) {
    Member& member = *moved[k];
    const auto& [places, moves] = extents[k];
    member.moves = {moves.box.merged(member.group->ranks), member.group->ranks.max(moves.longest)};
    member.measured = member.group->mark();
    member.extent = {member.measured, places};
  }
  SkinChoice::ByKind approach;
  for (const List& list : lists_) {
    double& greatest = approach.of(list.target == list.source);
    greatest = std::max(greatest, measured_approach(list) / list.pairs.radius);
  }
  skin_choice_.note_measured(approach);
}

bool ListSearch::is_due() {
  const auto all_hold = [&] {
    return std::ranges::all_of(lists_, [&](const List& list) { return holds(list); });
  };
  // The scheme's bounds on each step's travel are free. Only when they no longer suffice are the moves
  // measured.
  constexpr double holding = 0;
  constexpr double doubtful = 1;
  constexpr double outdated = 2;
  const bool is_whole =
      std::ranges::all_of(lists_, &List::is_built) && std::ranges::all_of(members_, &Member::is_sorted);
  const double worst = context_.ranks.max(!is_whole ? outdated : all_hold() ? holding : doubtful);
  if (worst != doubtful) return worst == outdated;
  measure_moves();
  return context_.ranks.any(!all_hold());
}

bool ListSearch::chooses_skins() const {
  // Halos are cut for the one skin.
  return !has_given_skin && skin == default_skin && !context_.ranks.is_split();
}

void ListSearch::note_moves() {
  bool has_moved = false;
  for (Member& member : members_)
    has_moved =
        member.group->travel_since(std::exchange(member.seen, member.group->mark())) != 0 || has_moved;
  if (has_moved) skin_choice_.note_move();
}

SkinChoice::ByKind ListSearch::next_skins() {
  if (!chooses_skins() || lists_.empty()) return {skin, skin};
  const World& world = context_.world;
  const auto travel = [&](std::size_t k) { return members_[k].group->travel_since(members_[k].built); };
  double bound = 0;
  for (const List& list : lists_)
    bound = std::max(bound, (travel(list.target) + travel(list.source)) / list.pairs.radius);
  skin_choice_.note_bound(bound);

  const List& largest = *std::ranges::max_element(lists_, {}, [](const List& list) {
    return std::tuple(std::min(list.pairs.target->size(), list.pairs.source->size()), list.pairs.radius);
  });
  const double radius = largest.pairs.radius;
  // Without a spacing, assume that of SPH.
  const double across = world.spacing ? radius / *world.spacing : 3;
  const auto memory = static_cast<double>(context_.device.info().memory_bytes);
  const SkinChoice::Load load{
      .particles = static_cast<double>(std::min(largest.pairs.target->size(), largest.pairs.source->size())),
      .neighbors = std::numbers::pi * across * across * (world.dimensions == 3 ? 4 * across / 3 : 1),
      .dimensions = world.dimensions,
      .padding = lanes_ == 1 ? 0 : 0.44 * width() / radius,
      .units = static_cast<double>(nominal_units(context_.device)),
      // A large scene's memory is estimated for the default.
      .thickest_skin = list_bytes(largest, lanes_) < 0.05 * memory ? 1 : default_skin};
  return skin_choice_.choose(load, builds_ > 0 && !std::ranges::all_of(members_, &Member::is_sorted));
}

void ListSearch::sort(Member& member, double width) {
  Group& group = *member.group;
  const Extent extent = member.extent->second;
  if (!std::isfinite(extent.longest)) {
    throw Error(context_.describe_particle(group, first_unusable_point(group.position().values())) +
                " has no usable 'position', so its neighbours cannot be found");
  }
  member.index.reset();
  member.index.emplace(group.position().values(), extent.box, width, period_, lanes_);
  group.select(member.index->order());
  member.built = member.measured = group.mark();
  member.sorted_box = extent.box;
}

void ListSearch::sort_changed() {
  std::vector<std::size_t> changed;
  std::vector<Member*> unmeasured;
  std::vector<MovedPoints> sets;
  for (std::size_t k = 0; k < members_.size(); ++k) {
    Member& member = members_[k];
    member.moves = {};
    if (member.index && is_unchanged(*member.group, member.built)) continue;
    changed.push_back(k);
    if (member.extent && is_unchanged(*member.group, member.extent->first)) continue;
    unmeasured.push_back(&member);
    sets.push_back({&member.group->position().values(), nullptr});
  }
  const Device::Timer timer(context_.device, "sort");
  const std::vector<std::array<Extent, 2>> extents = measure_extents(sets, period_);
  for (std::size_t k = 0; k < unmeasured.size(); ++k)
    unmeasured[k]->extent = {unmeasured[k]->group->mark(), extents[k][0]};
  for (const std::size_t k : changed) {
    sort(members_[k], width());
    for (List& list : lists_) list.is_built = list.is_built && list.target != k && list.source != k;
  }
}

double ListSearch::width() const {
  const double radius =
      std::ranges::max_element(lists_, {}, [](const List& list) { return list.pairs.radius; })->pairs.radius;
  return column_width(radius, context_.world.spacing, lanes_, context_.world.dimensions);
}

void ListSearch::build() {
  const bool is_first = lanes_ == 0;
  if (is_first) lanes_ = list_lanes();
  const DeviceInfo& device = context_.device.info();
  if (lanes_ == 1 && !builds_tiles(device)) {
    throw Error(
        fmt::format("a neighbour list for each particle needs work-groups of {}, but {} allows {}; give the "
                    "stage neighbors 'lists: shared'",
                    tile_rows(1), device.name, device.largest_work_group));
  }
  if (is_first && lanes_ != context_.lanes() && !shares_lists && builds_tiles(device)) {
    context_.log(LogLevel::info,
                 fmt::format("a neighbour list for each particle would need {:.3g} GB in all, which the "
                             "device cannot spare; {} "
                             "particles share each list instead, which is slower",
                             static_cast<double>(context_.field_bytes() + bytes_with(1)) / 1e9, lanes_));
  }

  SkinChoice::ByKind skins = next_skins();
  sort_changed();
  for (List& list : lists_) {
    if (!list.is_built) list.skin = skins.of(list.target == list.source);
  }
  build_lists();
  ++builds_;
}

bool ListSearch::stays_blank(const List& list) const {
  const std::size_t tile_particles = tile_rows(lanes_) * static_cast<std::size_t>(lanes_);
  if (!list.is_blank || list.pairs.target->size() > (list.starts.size() - 1) * tile_particles) return false;
  const Box& target = members_[list.target].sorted_box;
  const Box& source = members_[list.source].sorted_box;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double gap =
        std::max(target.min.at(axis) - source.max.at(axis), source.min.at(axis) - target.max.at(axis));
    if (period_.at(axis) == 0 && gap > 1.001 * reach_of(list, list.skin)) return true;
  }
  return false;
}

void ListSearch::build_lists() {
  const int lanes = lanes_;
  const std::size_t tile_particles = tile_rows(lanes) * static_cast<std::size_t>(lanes);
  Array used(context_.device, Scalar::uint32, lists_.size(), 2);
  for (List& list : lists_) list.is_built = list.is_built || stays_blank(list);
  // In a restored state, a group may still await its sorting.
  const auto is_pending = [&](const List& list) {
    return !list.is_built && members_[list.target].index && members_[list.source].index;
  };
  const Defines order = lanes == 1 ? Defines{{"MIRRORS_COLUMNS", "1"}} : Defines{};
  while (std::ranges::any_of(lists_, is_pending)) {
    used.zero();
    std::vector<ColumnIndex::Search> searches;
    for (std::size_t k = 0; k < lists_.size(); ++k) {
      List& list = lists_[k];
      if (!is_pending(list)) continue;
      list.starts.resize(1 + (list.pairs.target->size() + tile_particles - 1) / tile_particles);
      // A little beyond the reach, for the rounding of distances and of moves.
      searches.push_back({&*members_[list.source].index,
                          &*members_[list.target].index,
                          reach_of(list, list.skin) * (1 + 4e-6),
                          {{"used", used},
                           {"counter", 2 * k},
                           {"capacity", list.words.size()},
                           {"starts", list.starts},
                           {"words", list.words}}});
    }
    ColumnIndex::search_all(std::move(searches), lanes, embedded::build_lists_cl, "build_lists", order);
    const std::vector<std::uint32_t> counts = used.read<std::uint32_t>();
    for (std::size_t k = 0; k < lists_.size(); ++k) {
      List& list = lists_[k];
      if (!is_pending(list)) continue;
      const std::size_t needed = counts[2 * k];
      // With no targets, no kernel has written it.
      list.is_blank = needed == 0 && list.pairs.target->size() > 0;
      list.is_built = needed == 0 || needed < list.words.size();
      if (list.is_built) continue;
      const std::size_t size = rows_to_allocate(needed, 8 * tile_rows(lanes), context_.device.info());
      if (size * tile_rows(lanes) > std::numeric_limits<std::uint32_t>::max()) {
        throw Error(
            fmt::format("the neighbour lists of '{}' need more than 32 GB; shorten the radius, or give the "
                        "stage neighbors 'lists: shared'",
                        list.pairs.target->name()));
      }
      // The old words go first, so that both are never held at once.
      list.words = Array(context_.device, Scalar::uint32);
      try {
        list.words = Array(context_.device, Scalar::uint32, size, 2 * static_cast<int>(tile_rows(lanes)));
      } catch (const Error& error) {
        if (lanes > 1) throw;
        throw Error(fmt::format(
            "{}. The neighbour lists of '{}' take less if you give the stage neighbors 'lists: shared'",
            error.what(), list.pairs.target->name()));
      }
    }
  }
}

void ListSearch::update() {
  const Device::Timer timer(context_.device, "neighbors");
  note_moves();
  if (is_due()) build();
}

Source ListSearch::code() const { return embedded::walk_cl; }

std::vector<std::pair<std::string, const Array*>> ListSearch::arrays(const Pairs& pairs) const {
  const List& list = *std::ranges::find(lists_, pairs, &List::pairs);
  return {{"_starts", &list.starts}, {"_words", &list.words}};
}

Array ListSearch::visits(const Group& target, const Array& particles) const {
  const Kernel kernel(context_.device, {embedded::walk_cl, embedded::count_visits_cl}, "count_visits",
                      {{"LANES", std::to_string(context_.lanes())}});
  Array counts(context_.device, Scalar::uint32, particles.size());
  counts.zero();
  for (const List& list : lists_) {
    if (list.pairs.target != &target) continue;
    kernel.launch(particles.size(), {{"count", particles.size()},
                                     {"particles", particles},
                                     {"list_starts", list.starts},
                                     {"list_words", list.words},
                                     {"visits", counts}});
  }
  return counts;
}

double ListSearch::list_bytes(const List& list, int lanes) const {
  const World& world = context_.world;
  const double width = column_width(list.pairs.radius, world.spacing, lanes, world.dimensions);
  const double columns = std::pow(2 * reach_of(list, skin) / width + 1, world.dimensions - 1);
  const double words = columns * (lanes == 1 ? 1.2 : 3);
  // Between two groups, only the particles near the other have lists.
  const double share = list.target == list.source ? 1 : 0.1;
  return share * static_cast<double>(list.pairs.target->size()) / lanes * 8 * words;
}

std::size_t ListSearch::bytes_with(int lanes) const {
  // Sorted copies of the positions, keys, order and directory, and the room that sorting takes.
  double bytes = 0;
  for (const Member& member : members_)
    bytes += static_cast<double>(member.group->size() *
                                 ((lanes == 1 ? 11 : 8) * bytes_of(context_.world.real) + 24));
  for (const List& list : lists_) bytes += list_bytes(list, lanes);
  return static_cast<std::size_t>(bytes);
}

int ListSearch::list_lanes() const {
  if (lanes_ > 0 || context_.lanes() > 1) return std::max(lanes_, context_.lanes());
  const DeviceInfo& device = context_.device.info();
  const auto memory = static_cast<double>(device.memory_bytes);
  // A list is one buffer, and its words of 8 bytes have 32-bit indices.
  const double most_bytes = std::min(static_cast<double>(device.largest_buffer_bytes), 0x1p35);
  const auto fits = [&](const List& list) { return 1.1 * list_bytes(list, 1) < most_bytes; };
  const bool has_room = builds_tiles(device) && std::ranges::all_of(lists_, fits) &&
                        static_cast<double>(context_.field_bytes() + bytes_with(1)) < 0.85 * memory;
  return shares_lists.value_or(!has_room) ? 16 : 1;
}

std::size_t ListSearch::estimated_bytes() const { return bytes_with(list_lanes()); }

}  // namespace sphagnum
