#pragma once
#include <deque>
#include <sphagnum/internal/pair_search.hpp>

#include "partition.hpp"

namespace sphagnum {

/// Makes a search reach the particles of other ranks. Each source group gets a halo: a group of its own, with
/// copies of the particles that this rank's targets could meet before the next list build. So stages, and
/// whatever they add up, see each particle once. On one rank it only passes the calls on.
class HaloSearch {
 public:
  /// A field that a loop reads of its neighbours.
  struct Read {
    Group* source;
    const Field* field;
    bool operator==(const Read&) const = default;
  };

  /// With a partition, particles migrate before each list build, and the balance is checked after it.
  HaloSearch(std::unique_ptr<PairSearch> search, const World& world, Ranks ranks,
             std::optional<Partition>* partition = nullptr);

  PairSearch& search() const { return *search_; }
  /// Its fields are declared when they are first asked for.
  Group& halo_of(Group& source) { return find(source).particles; }
  Field& halo_field(const Read& read);

  /// Requires the loop, and one over the source's halo.
  void require(const PairSearch::Pairs& pairs, const Location& where);
  void update();

  /// Sends the present values of these fields to the halos. The device may work until `receive`.
  void send(const std::vector<Read>& reads);
  void receive();

  void keep(const State& state);
  std::size_t builds() const { return ranks_.is_split() ? builds_ : search_->builds(); }
  std::size_t sent_bytes() const { return shipment_.sent_bytes(); }

 private:
  struct Halo {
    explicit Halo(Group& of);

    Group& source;
    Group particles;
    Groups targets;
    double radius = 0;
    Routes routes;
    /// For each of its particles, the place among those that arrive.
    Array order;
  };

  Halo& find(Group& source);
  void build();
  void choose_members();
  void fill_halos();

  std::unique_ptr<PairSearch> search_;
  const World& world_;
  Ranks ranks_;
  std::optional<Partition>* partition_;
  std::deque<Halo> halos_;
  std::vector<Read> under_way_;
  std::size_t builds_ = 0;
  Shipment shipment_;
};

}  // namespace sphagnum
