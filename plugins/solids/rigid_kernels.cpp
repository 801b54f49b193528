#include "rigid_kernels.hpp"

#include "embedded/kernels/plugins/solids/advance.cl.hpp"
#include "embedded/kernels/plugins/solids/contacts.cl.hpp"
#include "embedded/kernels/plugins/solids/drift.cl.hpp"
#include "embedded/kernels/plugins/solids/loads.cl.hpp"
#include "embedded/kernels/plugins/solids/place.cl.hpp"
#include "embedded/kernels/plugins/solids/rigid.cl.hpp"

namespace sphagnum {

RigidKernels::RigidKernels(const Context& context)
    : group_size(context.device.uses_vectors() ? 1 : 128),
      run(context.device.uses_vectors() ? 4096 : 1),
      place_driven(make(context, "place_driven")),
      place_body(make(context, "place_body")),
      sum_loads(make(context, "sum_loads")),
      find_contacts(make(context, "find_contacts")),
      advance(make(context, "advance")) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    low.push_back(context.world.periodic.min.at(axis) - context.world.origin.at(axis));
    period.push_back(context.world.period(axis));
  }
}

Kernel RigidKernels::make(const Context& context, const char* name) const {
  const std::string real = name_of(context.world.real);
  return {context.device,
          {embedded::rigid_cl, embedded::drift_cl, embedded::place_cl, embedded::loads_cl,
           embedded::contacts_cl, embedded::advance_cl},
          name,
          {{"real", real},
           {"real2", real + "2"},
           {"real4", real + "4"},
           {"DIMENSIONS", std::to_string(context.world.dimensions)},
           {"GROUP_SIZE", std::to_string(group_size)},
           {"RUN", std::to_string(run) + "u"}}};
}

}  // namespace sphagnum
