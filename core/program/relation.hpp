#pragma once
#include <sphagnum/pair_search.hpp>
#include <sphagnum/world.hpp>

#include "formula/value.hpp"

namespace sphagnum {

/// A neighbourhood over which pair statements gather. It supplies their loop, knows when that is stale, and
/// says what must be exchanged and saved. This one is the particles within a radius, on one rank.
class Relation {
 public:
  /// A field that a loop reads of its neighbours.
  struct Read {
    Group* source;
    const Field* field;
    bool operator==(const Read&) const = default;
  };

  explicit Relation(std::unique_ptr<PairSearch> search) : search_(std::move(search)) {}
  virtual ~Relation() = default;

  /// From the nearest image of the position `other` to `own`.
  static formula::Value separation(const World& world, formula::Value own, const formula::Value& other);

  PairSearch& search() const { return *search_; }
  /// Keeps such a loop ready from the next update on.
  virtual void require(const PairSearch::Pairs& pairs, const Location& where) {
    search_->require(pairs, where);
  }
  /// Makes all loops right for the present positions. It may sort the groups.
  virtual void update() { search_->update(); }
  virtual void keep(const State& state) { search_->keep(state); }
  virtual std::size_t builds() const { return search_->builds(); }

  /// The group with this rank's copies of the source's particles on other ranks, if there are other ranks.
  virtual Group* remote_part(Group& /*source*/) { return nullptr; }
  /// Sends the present values of these fields to those copies. The device may work until `receive`.
  virtual void send(const std::vector<Read>& /*reads*/) {}
  virtual void receive() {}
  virtual std::size_t sent_bytes() const { return 0; }

 private:
  std::unique_ptr<PairSearch> search_;
};

/// A field of a source in its remote part, which gets it when it is first asked for.
Field& remote_field(Group& remote_part, const Field& field);

}  // namespace sphagnum
