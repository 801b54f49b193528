#pragma once
#include <sphagnum/pair_search.hpp>
#include <sphagnum/world.hpp>

#include "shipment.hpp"
#include "workload.hpp"

namespace sphagnum {

/// Gives each rank a box of space with an equal share of the work, and the particles in it. Only speed
/// depends on this: halos follow from where a rank's particles are, not from where they should be.
class Partition {
 public:
  /// Of a group that every rank holds whole so far, each keeps a part.
  Partition(const World& world, Ranks ranks, Groups groups);

  /// Sends particles to the ranks whose boxes they are in.
  void settle();
  /// After a list build, cuts new boxes if the work is uneven, and tells whether it has. The caller then
  /// settles, builds again, and notes how even it has become.
  bool rebalance(const PairSearch& search);
  void note_balance(const PairSearch& search);
  /// Kernels and messages follow from which fields are uniform, so that must be the same on all ranks.
  void align_fields() const;
  void keep(const State& state);

  /// The most that the busiest rank has had so far, over the mean.
  double greatest_imbalance() const { return greatest_imbalance_; }
  std::size_t rebalances() const { return rebalances_; }
  std::size_t sent_bytes() const { return shipment_.sent_bytes(); }

 private:
  void divide(const Workload& work);
  void migrate(Group& group);
  Box box_of(std::size_t rank) const;

  const World& world_;
  Ranks ranks_;
  Groups groups_;
  /// For each rank its least and its greatest x, y and z.
  std::vector<double> boxes_;
  /// What the last cut achieved, or zero if it knew no lists; and the list builds since.
  double achieved_ = 0;
  std::size_t age_ = 0;
  double greatest_imbalance_ = 1;
  std::size_t rebalances_ = 0;
  Shipment shipment_;
};

}  // namespace sphagnum
