#include "rigid_kernels.hpp"

#include <sphagnum/work_groups.hpp>

#include "embedded/kernels/plugins/boundaries/solids/advance.cl.hpp"
#include "embedded/kernels/plugins/boundaries/solids/contacts.cl.hpp"
#include "embedded/kernels/plugins/boundaries/solids/drift.cl.hpp"
#include "embedded/kernels/plugins/boundaries/solids/loads.cl.hpp"
#include "embedded/kernels/plugins/boundaries/solids/place.cl.hpp"
#include "embedded/kernels/plugins/boundaries/solids/rigid.cl.hpp"
#include "shared_structs.hpp"

namespace sphagnum {

RigidKernels::RigidKernels(const Context& context)
    : run(context.device.uses_vectors() ? 4096 : 1),
      group_size(fitting_group_size(context)),
      place_driven(make(context, "place_driven", group_size)),
      place_body(make(context, "place_body", group_size)),
      sum_loads(make(context, "sum_loads", group_size)),
      find_contacts(make(context, "find_contacts", group_size)),
      advance(make(context, "advance", group_size)) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    low.push_back(context.world.periodic.min.at(axis) - context.world.origin.at(axis));
    period.push_back(context.world.period(axis));
  }
}

std::size_t RigidKernels::fitting_group_size(const Context& context) const {
  std::size_t size = context.device.uses_vectors() ? 1 : 128;
  for (const char* name : {"place_driven", "place_body", "sum_loads", "find_contacts", "advance"})
    size = fit_work_group(context.device, size, [&](std::size_t items) {
             return make(context, name, items);
           }).group_size;
  return size;
}

Kernel RigidKernels::make(const Context& context, const char* name, std::size_t items) const {
  const std::string real = name_of(context.world.real);
  const std::string structs =
      frame_struct(context.world.real).declaration() + body_struct(context.world.real).declaration();
  return {context.device,
          {{"shared structs", structs},
           embedded::rigid_cl,
           embedded::drift_cl,
           embedded::place_cl,
           embedded::loads_cl,
           embedded::contacts_cl,
           embedded::advance_cl},
          name,
          {{"real", real},
           {"real2", real + "2"},
           {"real4", real + "4"},
           {"DIMENSIONS", std::to_string(context.world.dimensions)},
           {"GROUP_SIZE", std::to_string(items)},
           {"RUN", std::to_string(run) + "u"}}};
}

}  // namespace sphagnum
