#pragma once
#include <sphagnum/context.hpp>
#include <sphagnum/kernel.hpp>

namespace sphagnum {

/// The kernels of kernels/plugins/boundaries/solids, which are one program.
struct RigidKernels {
  /// `movers` is how many solids there are to place.
  RigidKernels(const Context& context, std::size_t movers, bool of_many, bool of_joints);

  /// Whether a group holds many bodies, and whether there are joints. The program has only what is needed.
  bool has_many;
  bool has_joints;
  /// The particles that one work-item places.
  std::size_t run;
  /// The solids that one launch places, and the sources of loads that one launch sums.
  std::size_t solid_slots;
  std::size_t source_slots;
  /// The work-items that share a sum: one on a CPU.
  std::size_t group_size;
  /// The periodic ranges, as kernels take them.
  std::vector<double> low;
  std::vector<double> period;
  Kernel place_solids;
  Kernel sum_loads;
  Kernel advance;
  std::optional<Kernel> place_many;
  std::optional<Kernel> list_loads;
  std::optional<Kernel> step_joints;

  /// Launches a kernel in which each work-item takes a `run` of items.
  void launch_in_runs(const Kernel& kernel, std::size_t items,
                      std::initializer_list<Argument> arguments) const {
    kernel.launch((items + run - 1) / run, kernel.group_size_up_to(group_size), arguments);
  }

 private:
  /// The largest that the device allows all these kernels.
  std::size_t fitting_group_size(const Context& context) const;
  Kernel make(const Context& context, const char* name, std::size_t items) const;
};

/// The names of the parameters that a kernel has for each of its slots: `stems`, each with the slot's index.
class SlotNames {
 public:
  static constexpr std::size_t most_slots = 8;

  SlotNames(std::initializer_list<const char*> stems);
  const std::vector<std::string>& operator[](std::size_t slot) const { return names_.at(slot); }

 private:
  std::array<std::vector<std::string>, most_slots> names_;
};

}  // namespace sphagnum
