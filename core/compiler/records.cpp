// A loop reads its neighbours from records: the values that it needs, packed four to an array. So one load
// brings four values, work that depends on the neighbour alone is done once, and a kernel may update its
// fields in place while others still read the old ones.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "fusion.hpp"

namespace sphagnum {
namespace {

constexpr std::size_t record_width = 4;

/// The values of the neighbour alone that a loop needs: the last ones computed, or else the plain fields.
std::vector<formula::NodeId> needs_of(const formula::Graph& graph, const FusedLoop& loop, bool is_hoisted) {
  const auto is_packed = [&](formula::NodeId id) {
    return graph[id].particles() == formula::varies::with_neighbor &&
           graph[id].kind != formula::Kind::boolean &&
           (is_hoisted || graph[id].operation == formula::Operation::input);
  };
  std::vector<formula::NodeId> needs = graph.needed(loop.roots(), is_packed);
  std::erase_if(needs, [&](formula::NodeId id) { return !is_packed(id); });
  return needs;
}

std::size_t arrays_for(const std::vector<formula::NodeId>& record) {
  return (record.size() + record_width - 1) / record_width;
}

/// A group's loop over itself is its longest. It must not load an array for one value among those of others.
void put_own_values_first(std::vector<formula::NodeId>& record, const std::vector<formula::NodeId>& own) {
  const auto is_own = [&](formula::NodeId id) { return std::ranges::count(own, id) > 0; };
  std::set<std::size_t> arrays;
  for (std::size_t k = 0; k < record.size(); ++k) {
    if (is_own(record[k])) arrays.insert(k / record_width);
  }
  if (arrays.size() > arrays_for(own)) std::ranges::stable_partition(record, is_own);
}

/// Values that more loops need come first, so that the other loops load fewer arrays.
std::vector<formula::NodeId> record_for(const formula::Graph& graph, const std::vector<FusedLoop*>& loops,
                                        bool is_hoisted) {
  std::map<formula::NodeId, int> users;
  for (const FusedLoop* loop : loops) {
    for (const formula::NodeId id : needs_of(graph, *loop, is_hoisted)) ++users[id];
  }
  std::vector<formula::NodeId> record;
  std::ranges::transform(users, std::back_inserter(record), [](const auto& entry) { return entry.first; });
  std::ranges::stable_sort(record, std::greater(), [&](formula::NodeId id) { return users[id]; });
  // With one fluid, the loops of the walls would lose more than its own gains.
  const bool has_other_fluid = std::ranges::any_of(loops, [](const FusedLoop* loop) {
    return loop->pairs.target->kind() == GroupKind::fluid &&
           loop->pairs.target->rest_density != loop->pairs.source->rest_density;
  });
  for (const FusedLoop* loop : loops) {
    if (has_other_fluid && loop->pairs.target == loop->pairs.source)
      put_own_values_first(record, needs_of(graph, *loop, is_hoisted));
  }
  return record;
}

}  // namespace

void pack_records(const Model& model, Fusion& fusion) {
  std::map<std::size_t, std::vector<FusedLoop*>> readers;
  for (FusedKernel& kernel : fusion.kernels) {
    for (FusedLoop& loop : kernel.loops) readers[loop.packing_kernel].push_back(&loop);
  }
  std::map<const Group*, int> arrays_used;
  for (const auto& [index, loops] : readers) {
    FusedKernel& kernel = fusion.kernels[index];
    // A GPU's loop is bound by its loads, and would rather compute again than load one array more.
    const bool is_hoisted = model.lanes() > 1 || arrays_for(record_for(fusion.graph, loops, true)) <=
                                                     arrays_for(record_for(fusion.graph, loops, false));
    const std::vector<formula::NodeId> record = record_for(fusion.graph, loops, is_hoisted);
    std::map<formula::NodeId, Component> places;
    for (std::size_t first = 0; first < record.size(); first += record_width) {
      const std::size_t used = std::min(record_width, record.size() - first);
      const auto width = static_cast<int>(std::bit_ceil(used));
      Field& array =
          kernel.group->declare({.name = fmt::format("_record{}x{}", arrays_used[kernel.group]++, width),
                                 .role = FieldRole::internal,
                                 .count = width});
      std::vector<formula::NodeId> values(static_cast<std::size_t>(width), fusion.graph.constant(0));
      for (std::size_t k = 0; k < used; ++k) {
        values[k] = fusion.graph.substitute(record[first + k], fusion.neighbor_values);
        places[record[first + k]] = {&array, static_cast<int>(k)};
      }
      kernel.stores.push_back({&array, values});
    }
    for (FusedLoop* loop : loops) {
      for (const formula::NodeId id : needs_of(fusion.graph, *loop, is_hoisted))
        loop->packed[id] = places.at(id);
    }
  }
}

}  // namespace sphagnum
