// Orders the blocks of passes by their reads and writes.
#include <fmt/format.h>

#include <algorithm>

#include "block.hpp"

namespace sphagnum {
namespace {

class Dependencies {
 public:
  explicit Dependencies(std::vector<Block>& blocks) : blocks_(blocks), edges_(blocks.size()) {
    for_each_write(
        [&](std::size_t writer, std::size_t other, Field* field) { order_reader(writer, other, field); });
    order_readers_of_globals();
    refuse_cycles();
    for_each_write(
        [&](std::size_t writer, std::size_t other, Field* field) { order_writers(writer, other, field); });
  }

  /// Among blocks that are free to run, the first in the scene goes first. Reductions wait until no other is
  /// free, since they end the kernels before them.
  std::vector<std::size_t> order() const {
    std::vector<int> waiting(blocks_.size());
    for (const auto& edges : edges_) {
      for (const Edge& edge : edges) ++waiting[edge.to];
    }
    std::vector<std::size_t> result;
    while (result.size() < blocks_.size()) {
      std::size_t next = 0;
      const auto rank = [&](std::size_t k) {
        return std::pair(waiting[k] != 0, blocks_[k].reduction != nullptr);
      };
      for (std::size_t k = 1; k < blocks_.size(); ++k) next = rank(k) < rank(next) ? k : next;
      waiting[next] = -1;
      result.push_back(next);
      for (const Edge& edge : edges_[next]) --waiting[edge.to];
    }
    return result;
  }

  /// Every block runs as late as the longest chain allows. Forces have nothing that waits for them, so they
  /// all meet in the last pair slot, whatever passes some of them needed first.
  void assign_slots(const std::vector<std::size_t>& order) {
    const auto is_pair = [&](std::size_t k) { return blocks_[k].part == Part::pair; };
    // Counted back from the end. Even distances are particle slots, and odd ones pair slots.
    std::vector<int> distances(blocks_.size());
    int longest = 0;
    for (auto at = order.rbegin(); at != order.rend(); ++at) {
      int& distance = distances[*at];
      for (const Edge& edge : edges_[*at])
        distance = std::max(distance, distances[edge.to] + (edge.needs_result && is_pair(edge.to) ? 1 : 0));
      if ((distance % 2 == 1) != is_pair(*at)) ++distance;
      longest = std::max(longest, distance);
    }
    for (const std::size_t k : order) blocks_[k].slot = longest + longest % 2 - distances[k];
  }

 private:
  struct Edge {
    std::size_t to;
    /// Null where `to` reads the result of a reduction.
    Field* field;
    /// Whether `to` reads what the other wrote, rather than merely having to come second.
    bool needs_result;
  };

  template <class Visitor>
  void for_each_write(const Visitor& visit) {
    for (std::size_t writer = 0; writer < blocks_.size(); ++writer) {
      for (std::size_t other = 0; other < blocks_.size(); ++other) {
        for (const auto& write : blocks_[writer].access.writes) visit(writer, other, write.first);
      }
    }
  }

  static auto place_in_term(const Block& block) { return std::tuple(block.pass, block.part, block.order); }

  void order_readers_of_globals() {
    for (std::size_t writer = 0; writer < blocks_.size(); ++writer) {
      for (std::size_t reader = 0; blocks_[writer].native != nullptr && reader < blocks_.size(); ++reader) {
        if (blocks_[reader].access.global_reads.contains(blocks_[writer].reduction))
          edges_[writer].push_back({reader, nullptr, true});
      }
    }
  }

  void order_reader(std::size_t writer, std::size_t reader, Field* field) {
    const Block& writing = blocks_[writer];
    const Block& reading = blocks_[reader];
    const bool reads_neighbors = reading.access.neighbor_reads.contains(field);
    if (!reads_neighbors && (reader == writer || !reading.access.reads.contains(field))) return;
    // A term's own blocks keep their order. So do two terms that each change a field in place.
    const bool reader_is_first = writing.term == reading.term
                                     ? place_in_term(reading) < place_in_term(writing)
                                     : reader < writer && reading.access.writes.contains(field) &&
                                           writing.access.reads.contains(field);
    if (reader_is_first) {
      edges_[reader].push_back({writer, field, false});
    } else {
      edges_[writer].push_back({reader, field, true});
    }
  }

  bool term_assigns(const Term* term, Field* field) const {
    return std::ranges::any_of(blocks_, [&](const Block& block) {
      const auto write = block.access.writes.find(field);
      return block.term == term && write != block.access.writes.end() &&
             write->second.action == Action::assign;
    });
  }

  /// Where nothing else decides, sums follow the order before, pair, after, and then the scene's. A derived
  /// field passes through one whole term after another, so that a later term can replace an earlier one's
  /// value.
  void order_writers(std::size_t first, std::size_t second, Field* field) {
    const auto other = blocks_[second].access.writes.find(field);
    if (first == second || other == blocks_[second].access.writes.end()) return;
    const Access::Write& write = blocks_[first].access.writes.at(field);
    if (write.commutes && other->second.commutes && write.action == other->second.action) return;
    const bool is_one_term = blocks_[first].term == blocks_[second].term;
    const auto rank = [&](std::size_t k) {
      if (is_one_term || starts_afresh(*field))
        return std::pair(is_one_term ? 0 : static_cast<int>(blocks_[k].part), k);
      return std::pair(term_assigns(blocks_[k].term, field) ? 0 : 1, k);
    };
    if (rank(first) < rank(second) && path(second, first).empty()) {
      edges_[first].push_back({second, field, false});
    }
  }

  /// The edges of a way from one block to another, each with its start; empty if there is none.
  std::vector<std::pair<std::size_t, Edge>> path(std::size_t from, std::size_t to) const {
    std::map<std::size_t, std::pair<std::size_t, Edge>> reached_by;
    for (std::vector<std::size_t> open{from}; !open.empty(); open.erase(open.begin())) {
      for (const Edge& edge : edges_[open[0]]) {
        if (reached_by.try_emplace(edge.to, open[0], edge).second) open.push_back(edge.to);
      }
    }
    std::vector<std::pair<std::size_t, Edge>> steps;
    for (std::size_t at = to; reached_by.contains(at) && (steps.empty() || at != from); at = steps[0].first) {
      steps.insert(steps.begin(), reached_by.at(at));
    }
    return steps;
  }

  void refuse_cycles() const {
    // From the last block, since users' terms come after the scheme's and theirs is the line to mend.
    for (std::size_t k = blocks_.size(); k-- > 0;) {
      std::string story;
      Location where;
      for (const auto& [from, edge] : path(k, k)) {
        const Access& access = blocks_[edge.needs_result ? edge.to : from].access;
        if (edge.field == nullptr) {
          where = access.global_reads.at(blocks_[from].reduction);
          story +=
              fmt::format("\n  '{}' reduces that to a global, at {}", blocks_[from].term->name, where.text());
          continue;
        }
        if (blocks_[from].reduction != nullptr && edge.needs_result) continue;
        where = (access.reads.contains(edge.field) ? access.reads : access.neighbor_reads).at(edge.field);
        story += fmt::format(
            fmt::runtime(edge.needs_result ? "\n  '{0}' writes '{2}' of '{3}', which '{1}' reads at {4}"
                                           : "\n  '{0}' reads '{2}' at {4}, before '{1}' writes it"),
            blocks_[from].term->name, blocks_[edge.to].term->name, edge.field->name(),
            blocks_[from].group->name(), where.text());
      }
      if (story.empty()) continue;
      throw InputError(where, "these passes wait for one another in a cycle:" + story +
                                  "\nBreak it: split a term into 'passes', or keep the last step's value in "
                                  "a field that 'step' sets.");
    }
  }

  std::vector<Block>& blocks_;
  std::vector<std::vector<Edge>> edges_;
};

/// Evaluating twice must do no harm, so nothing may build on what the last evaluation left.
void refuse_stale_reads(const std::vector<Block>& blocks) {
  std::set<const Field*> stale;
  for (const Block& block : blocks) {
    for (const auto& write : block.access.writes) {
      if (!starts_afresh(*write.first) && !block.is_iterated) stale.insert(write.first);
    }
  }
  const auto check = [&](const Field* field, const Location& where) {
    if (!stale.contains(field)) return;
    throw InputError(
        where,
        fmt::format("this would use what an earlier evaluation left in '{}', which a pass writes; "
                    "declare the field with 'scratch: true', set it with '=' first, or change it in 'step'",
                    field->name()));
  };
  for (const Block& block : blocks) {
    for (const auto& [field, where] : block.access.reads) check(field, where);
    for (const auto& [field, where] : block.access.neighbor_reads) check(field, where);
    for (const auto& [field, write] : block.access.writes) {
      if (write.action != Action::assign) check(field, write.where);
      stale.erase(field);
    }
  }
}

}  // namespace

void schedule(std::vector<Block>& blocks) {
  Dependencies dependencies(blocks);
  const std::vector<std::size_t> order = dependencies.order();
  dependencies.assign_slots(order);
  for (Block& block : blocks) {
    // An even number, and more than any other block's slot.
    if (block.term->role.reads_reactions) block.slot += 4 * static_cast<int>(blocks.size());
  }
  std::vector<Block> ordered;
  ordered.reserve(blocks.size());
  for (const std::size_t k : order) ordered.push_back(std::move(blocks[k]));
  std::ranges::stable_sort(ordered, {}, &Block::slot);
  refuse_stale_reads(ordered);
  blocks = std::move(ordered);
}

}  // namespace sphagnum
