#pragma once
// Blocks become kernels: for each group, one kernel from one pair slot to the next, with all the work for
// single particles attached to it.
#include <deque>

#include "block.hpp"
#include "formula/graph.hpp"
#include "parallel/halo_search.hpp"
#include "runtime/faults.hpp"

namespace sphagnum {

/// One component of a field.
struct Component {
  Field* field;
  int index;
};

struct FusedLoop {
  struct Sum {
    Action action;
    formula::NodeId contribution;
    /// The input that stands for the sum once the loop is done.
    formula::NodeId result;
  };

  PairSearch::Pairs pairs;
  Location where;
  /// The kernel that packs what the loop reads of its neighbours.
  std::size_t packing_kernel;
  formula::NodeId squared_distance;
  std::vector<Sum> sums;
  /// Where each of the neighbour's values is packed.
  std::map<formula::NodeId, Component> packed;

  /// All that is computed for each neighbour.
  std::vector<formula::NodeId> roots() const;
};

struct FusedKernel {
  struct Store {
    Field* field;
    std::vector<formula::NodeId> values;
  };

  Group* group;
  /// Kernels of one wave do not depend on one another, and can share a launch.
  int wave;
  /// The stages and the terms that it serves.
  std::vector<std::string> stages;
  std::vector<std::string> terms;
  std::map<formula::NodeId, Component> loads;
  std::vector<FusedLoop> loops;
  std::vector<Store> stores;
  /// By the index of the result. The values are never below zero.
  std::map<std::size_t, formula::NodeId> maxima;
  /// If there are any, it is no kernel but one call of their native pass, for all their groups.
  std::vector<const Block*> native_blocks;
};

/// What an evaluation has to do, checked and in order.
struct Work {
  /// A formula of the final state, whose greatest value is wanted.
  struct Measure {
    const Term* term;
    Group* group;
    formula::Expression formula;
    std::size_t result;
    /// It is a limit on the time step, and the result is the greatest reciprocal.
    bool is_limit;
  };

  /// Those before the passes, the passes, and those after.
  std::vector<Block> blocks;
  std::vector<Measure> measures;
  /// The indices of the results that flag a broken state and a particle outside the domain, if it ends a
  /// step.
  std::optional<std::size_t> broken_result;
  std::optional<std::size_t> outside_result;
  std::size_t results = 0;
};

struct Fusion {
  formula::Graph graph;
  /// The inputs that the host supplies.
  formula::NodeId time = graph.input(formula::Kind::real, formula::varies::in_time);
  formula::NodeId end_time = graph.input(formula::Kind::real, formula::varies::in_time);
  formula::NodeId step = graph.input(formula::Kind::real, formula::varies::in_time);
  /// The time since the last evaluation.
  formula::NodeId elapsed = graph.input(formula::Kind::real, formula::varies::in_time);
  /// A limit on the time step at or below this has collapsed.
  formula::NodeId shortest_step = graph.input(formula::Kind::real, formula::varies::in_time);
  /// In the order of their launches.
  std::deque<FusedKernel> kernels;
  /// Measures that are the same for all particles, and are left to the host.
  std::vector<std::pair<const Work::Measure*, formula::NodeId>> host_measures;
  /// The fields that it only reads, with the values of those that are uniform, and became constants. It holds
  /// while that stays so, so the kernels follow from the present state alone.
  std::map<const Field*, std::optional<std::vector<double>>> assumptions;
  /// From an input for a neighbour's value to that value in the kernel that packs it.
  std::map<formula::NodeId, formula::NodeId> neighbor_values;
};

std::unique_ptr<Fusion> fuse(const Context& context, const Work& work);

/// Chooses what each kernel packs for the loops that follow it, and adds the stores.
void pack_records(const Context& context, Fusion& fusion);

/// The internal field that is 1 for particles inside the domain.
Field& inside_flag(Group& group);

}  // namespace sphagnum
