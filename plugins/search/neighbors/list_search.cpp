#include "list_search.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "embedded/kernels/plugins/search/neighbors/build_lists.cl.hpp"
#include "embedded/kernels/plugins/search/neighbors/count_visits.cl.hpp"
#include "embedded/kernels/plugins/search/neighbors/walk.cl.hpp"

namespace sphagnum {
namespace {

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

double ListSearch::reach_of(const List& list) const {
  return std::min(list.pairs.radius * (1 + skin), longest_reach(period_));
}

bool ListSearch::holds(const List& list) const {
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
  const double measured =
      std::isfinite(lengths) ? std::min(lengths, std::hypot(apart[0], apart[1], apart[2])) : lengths;
  const double since =
      target.group->travel_since(target.measured) + source.group->travel_since(source.measured);
  return measured + since <= reach_of(list) - list.pairs.radius;
}

bool ListSearch::is_due() {
  const auto is_unsorted = [](const Member& member) {
    return !member.index || member.group->reordered_since(member.built);
  };
  const auto all_hold = [&] {
    return std::ranges::all_of(lists_, [&](const List& list) { return holds(list); });
  };
  // The scheme's bounds on each step's travel are free. Only when they no longer suffice are the moves
  // measured.
  constexpr double holding = 0;
  constexpr double doubtful = 1;
  constexpr double outdated = 2;
  const bool is_whole =
      std::ranges::all_of(lists_, &List::is_built) && std::ranges::none_of(members_, is_unsorted);
  const double worst = context_.ranks.max(!is_whole ? outdated : all_hold() ? holding : doubtful);
  if (worst != doubtful) return worst == outdated;
  // A group's moves on all ranks also bound those of its halos.
  for (Member& member : members_) {
    const Ranks& ranks = member.group->ranks;
    if (!ranks.any(member.group->travel_since(member.measured) != 0)) continue;
    const Extent moves = measure_extent(member.group->position().values(), period_, &member.index->sorted());
    member.moves = {moves.box.merged(ranks), ranks.max(moves.longest)};
    member.measured = member.group->mark();
  }
  return context_.ranks.any(!all_hold());
}

void ListSearch::sort(Member& member, double width) {
  Group& group = *member.group;
  const Extent extent = measure_extent(group.position().values(), period_);
  if (!std::isfinite(extent.longest)) {
    throw Error(context_.describe_particle(group, first_unusable_point(group.position().values())) +
                " has no usable 'position', so its neighbours cannot be found");
  }
  member.index.reset();
  member.index.emplace(group.position().values(), extent.box, width, period_);
  group.select(member.index->order());
  member.built = member.measured = group.mark();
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

  for (std::size_t k = 0; k < members_.size(); ++k) {
    Member& member = members_[k];
    member.moves = {};
    if (member.index && !member.group->reordered_since(member.built) &&
        member.group->travel_since(member.built) == 0)
      continue;
    const Device::Timer timer(context_.device, "sort");
    sort(member, width());
    for (List& list : lists_) list.is_built = list.is_built && list.target != k && list.source != k;
  }
  build_lists();
  ++builds_;
}

void ListSearch::build_lists() {
  const int lanes = lanes_;
  const std::size_t tile_particles = tile_rows(lanes) * static_cast<std::size_t>(lanes);
  Array used(context_.device, Scalar::uint32, lists_.size());
  while (!std::ranges::all_of(lists_, &List::is_built)) {
    used.zero();
    for (std::size_t k = 0; k < lists_.size(); ++k) {
      List& list = lists_[k];
      if (list.is_built) continue;
      list.starts.resize(1 + (list.pairs.target->size() + tile_particles - 1) / tile_particles);
      // A little beyond the reach, for the rounding of distances and of moves.
      members_[list.source].index->search(*members_[list.target].index, reach_of(list) * (1 + 4e-6), lanes,
                                          embedded::build_lists_cl, "build_lists",
                                          {{"used", used},
                                           {"counter", k},
                                           {"capacity", list.words.size()},
                                           {"starts", list.starts},
                                           {"words", list.words}});
    }
    const std::vector<std::uint32_t> needed = used.read<std::uint32_t>();
    for (std::size_t k = 0; k < lists_.size(); ++k) {
      List& list = lists_[k];
      list.is_built = needed[k] == 0 || needed[k] < list.words.size();
      if (list.is_built) continue;
      const std::size_t size = rows_to_allocate(needed[k], 8 * tile_rows(lanes), context_.device.info());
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
  const double columns = std::pow(2 * reach_of(list) / width + 1, world.dimensions - 1);
  const double words = columns * (lanes == 1 ? 1.2 : 3);
  // Between two groups, only the particles near the other have lists.
  const double share = list.target == list.source ? 1 : 0.1;
  return share * static_cast<double>(list.pairs.target->size()) / lanes * 8 * words;
}

std::size_t ListSearch::bytes_with(int lanes) const {
  // A sorted copy of the positions, keys, order and directory, and the room that sorting takes.
  double bytes = 0;
  for (const Member& member : members_)
    bytes += static_cast<double>(member.group->size() * (8 * bytes_of(context_.world.real) + 24));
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
