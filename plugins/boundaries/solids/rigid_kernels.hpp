#pragma once
#include <sphagnum/context.hpp>
#include <sphagnum/kernel.hpp>

namespace sphagnum {

/// The kernels of kernels/plugins/boundaries/solids, which are one program.
struct RigidKernels {
  explicit RigidKernels(const Context& context);

  /// The particles that one work-item places.
  std::size_t run;
  /// The work-items that share a sum: one on a CPU.
  std::size_t group_size;
  /// The periodic ranges, as kernels take them.
  std::vector<double> low;
  std::vector<double> period;
  Kernel place_driven;
  Kernel place_body;
  Kernel sum_loads;
  Kernel find_contacts;
  Kernel advance;

 private:
  /// The largest that the device allows all these kernels.
  std::size_t fitting_group_size(const Context& context) const;
  Kernel make(const Context& context, const char* name, std::size_t items) const;
};

}  // namespace sphagnum
