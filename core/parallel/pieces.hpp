#pragma once
// On several ranks each has a snapshot of its own, a piece. Pieces differ only in their particles, their
// neighbour lists and halos, and in that the first has the state of the output folder.
#include <sphagnum/ranks.hpp>
#include <sphagnum/state.hpp>

namespace sphagnum {

/// Saves the number of ranks, or refuses a snapshot from another number.
void keep_rank_count(const Ranks& ranks, const State& state);
/// How many pieces there are, this one among them.
std::size_t piece_count(const Snapshot& piece);
/// The same for pieces that belong together, since they divide one moment of one scene in one way.
std::uint64_t kinship_of(const Snapshot& piece);

/// A snapshot for this rank from `count` pieces: its own, or else an equal part of all their particles. It
/// reads only the pieces that it needs, and gives nothing if one of those is missing.
std::optional<Snapshot> share_of_pieces(const Ranks& ranks, std::size_t count,
                                        const std::function<std::optional<Snapshot>(std::size_t)>& read);

}  // namespace sphagnum
