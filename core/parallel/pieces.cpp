#include "pieces.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sphagnum/error.hpp>

#include "base/hash.hpp"

namespace sphagnum {
namespace {

constexpr const char* count_name = "ranks";

/// How the names begin for the scene, and for each of its levels.
std::vector<std::string> context_prefixes(const Snapshot& piece) {
  std::vector<std::string> prefixes{""};
  for (const std::string& level : State::restoring(piece).part("levels").names())
    prefixes.push_back(fmt::format("levels/{}/", level));
  return prefixes;
}

/// The names, such as `groups/water`, of all that have particles.
std::vector<std::string> particle_sets(const Snapshot& piece) {
  std::vector<std::string> sets;
  for (const std::string& prefix : context_prefixes(piece)) {
    for (const std::string& kind : {prefix + "groups", prefix + "buffers"}) {
      for (const std::string& name : State::restoring(piece).part(kind).names())
        sets.push_back(fmt::format("{}/{}", kind, name));
    }
  }
  return sets;
}

/// Cuts each set of a piece into `parts`, and appends those from `first` to before `last` to the share's.
void append_rows(Snapshot& share, const Snapshot& piece, std::size_t first, std::size_t last,
                 std::size_t parts) {
  for (const std::string& set : particle_sets(piece)) {
    std::size_t size = 0;
    std::size_t held = 0;
    State::restoring(piece).part(set).keep("size", size);
    State::restoring(share).part(set).keep("size", held);
    const std::size_t begin = start_of_part(size, first, parts);
    const std::size_t rows = start_of_part(size, last, parts) - begin;
    for (const std::string& field : State::restoring(piece).part(set + "/fields").names()) {
      const std::string name = fmt::format("{}/fields/{}", set, field);
      const std::span bytes(piece.values.at(name).bytes);
      const std::size_t row_bytes = bytes.size() / std::max<std::size_t>(size, 1);
      std::ranges::copy(bytes.subspan(begin * row_bytes, rows * row_bytes),
                        std::back_inserter(share.values.at(name).bytes));
    }
    share.values.erase(set + "/size");
    State::saving(share).part(set).keep("size", held += rows);
  }
}

/// All of a piece that is the same on any number of ranks.
Snapshot without_particles(const Snapshot& piece, const Ranks& ranks) {
  Snapshot share = piece;
  share.values.erase(count_name);
  for (const std::string& prefix : context_prefixes(piece)) {
    std::erase_if(share.values, [&](const auto& entry) {
      return entry.first.starts_with(prefix + "search/") || entry.first.starts_with(prefix + "partition/");
    });
  }
  for (const std::string& set : particle_sets(piece)) {
    for (const std::string& field : State::restoring(piece).part(set + "/fields").names())
      share.values.at(fmt::format("{}/fields/{}", set, field)).bytes.clear();
    std::ranges::fill(share.values.at(set + "/size").bytes, std::byte{});
  }
  keep_rank_count(ranks, State::saving(share));
  return share;
}

}  // namespace

void keep_rank_count(const Ranks& ranks, const State& state) {
  std::optional<std::size_t> count = ranks.is_split() ? std::optional(ranks.count()) : std::nullopt;
  state.keep(count_name, count);
  if (count.value_or(1) == ranks.count()) return;
  throw InputError({"the snapshot"},
                   fmt::format("this is from {} ranks, not {}; only a checkpoint can change their number",
                               count.value_or(1), ranks.count()));
}

std::size_t piece_count(const Snapshot& piece) {
  std::optional<std::size_t> count;
  State::restoring(piece).keep(count_name, count);
  return count.value_or(1);
}

std::uint64_t kinship_of(const Snapshot& piece) {
  std::uint64_t hash = hash_of("");
  for (const char* name : {count_name, "scene", "time", "steps", "partition/boxes"}) {
    const auto found = piece.values.find(name);
    if (found == piece.values.end()) continue;
    const std::vector<std::byte>& bytes = found->second.bytes;
    hash = hash_of({reinterpret_cast<const char*>(bytes.data()), bytes.size()}, hash);
  }
  return hash;
}

std::optional<Snapshot> share_of_pieces(const Ranks& ranks, std::size_t count,
                                        const std::function<std::optional<Snapshot>(std::size_t)>& read) {
  if (count == ranks.count()) return read(ranks.index());
  // Each piece is cut into as many parts as there are ranks, and each rank takes `count` parts in a row.
  const std::size_t parts = ranks.count();
  const std::size_t first = ranks.index() * count;
  const std::size_t last = first + count;
  std::optional<Snapshot> share;
  for (std::size_t index = first / parts; index * parts < last; ++index) {
    const std::optional<Snapshot> piece = read(index);
    if (!piece) return {};
    if (!share) share = without_particles(*piece, ranks);
    const std::size_t start = index * parts;
    append_rows(*share, *piece, std::max(first, start) - start, std::min(last - start, parts), parts);
  }
  return share;
}

}  // namespace sphagnum
