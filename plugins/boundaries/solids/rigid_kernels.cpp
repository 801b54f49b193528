#include "rigid_kernels.hpp"

#include <algorithm>
#include <sphagnum/internal/launching.hpp>
#include <sphagnum/work_groups.hpp>

#include "embedded/kernels/plugins/boundaries/solids/advance.cl.hpp"
#include "embedded/kernels/plugins/boundaries/solids/contacts.cl.hpp"
#include "embedded/kernels/plugins/boundaries/solids/drift.cl.hpp"
#include "embedded/kernels/plugins/boundaries/solids/joint_rows.cl.hpp"
#include "embedded/kernels/plugins/boundaries/solids/joints.cl.hpp"
#include "embedded/kernels/plugins/boundaries/solids/loads.cl.hpp"
#include "embedded/kernels/plugins/boundaries/solids/many_bodies.cl.hpp"
#include "embedded/kernels/plugins/boundaries/solids/place.cl.hpp"
#include "embedded/kernels/plugins/boundaries/solids/rigid.cl.hpp"
#include "shared_structs.hpp"

namespace sphagnum {
namespace {

/// As many as are wanted and fit a kernel's arguments, beside about 300 bytes of others.
std::size_t slots_for(const Context& context, std::size_t wanted, std::size_t slot_bytes) {
  return std::clamp<std::size_t>(std::min(wanted, (argument_room(context.device) - 300) / slot_bytes), 1,
                                 SlotNames::most_slots);
}

}  // namespace

SlotNames::SlotNames(std::initializer_list<const char*> stems) {
  for (std::size_t slot = 0; slot < most_slots; ++slot) {
    for (const char* stem : stems) names_.at(slot).push_back(stem + std::to_string(slot));
  }
}

RigidKernels::RigidKernels(const Context& context, std::size_t movers, bool of_many, bool of_joints)
    : has_many(of_many),
      has_joints(of_joints),
      run(context.device.uses_vectors() ? 4096 : 1),
      solid_slots(slots_for(context, movers, 128 + 40 * bytes_of(context.world.real))),
      // A body has the reactions of a fluid, and perhaps forces of its own.
      source_slots(slots_for(context, 3 * movers, 64)),
      group_size(fitting_group_size(context)),
      place_solids(make(context, "place_solids", group_size)),
      sum_loads(make(context, "sum_loads", group_size)),
      advance(make(context, "advance", group_size)) {
  if (has_many) place_many = make(context, "place_many", group_size);
  if (has_many) list_loads = make(context, "list_loads", group_size);
  if (has_joints) step_joints = make(context, "step_joints", group_size);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    low.push_back(context.world.periodic.min.at(axis) - context.world.origin.at(axis));
    period.push_back(context.world.period(axis));
  }
}

std::size_t RigidKernels::fitting_group_size(const Context& context) const {
  std::size_t size = context.device.uses_vectors() ? 1 : 128;
  for (const char* name : {"place_solids", "sum_loads", "advance"})
    size = fit_work_group(context.device, size, [&](std::size_t items) {
             return make(context, name, items);
           }).group_size;
  return size;
}

Kernel RigidKernels::make(const Context& context, const char* name, std::size_t items) const {
  const std::string real = name_of(context.world.real);
  std::string structs;
  for (const auto make_struct : {frame_struct, body_struct, joint_struct, reading_struct})
    structs += make_struct(context.world.real).declaration();
  std::vector<Source> sources{packing_macros(),   {"shared structs", structs}, embedded::rigid_cl,
                              embedded::drift_cl, embedded::place_cl,          embedded::contacts_cl,
                              embedded::loads_cl, embedded::advance_cl};
  if (has_many) sources.push_back(embedded::many_bodies_cl);
  if (has_joints) sources.insert(sources.end(), {embedded::joint_rows_cl, embedded::joints_cl});
  return {context.device,
          sources,
          name,
          {{"real", real},
           {"real2", real + "2"},
           {"real4", real + "4"},
           {"real16", real + "16"},
           {"EACH_SOLID(DO)", each_slot(solid_slots)},
           {"EACH_SOURCE(DO)", each_slot(source_slots)},
           {"DIMENSIONS", std::to_string(context.world.dimensions)},
           {"HAS_MANY", has_many ? "1" : "0"},
           {"GROUP_SIZE", std::to_string(items)},
           {"RUN", std::to_string(run) + "u"}}};
}

}  // namespace sphagnum
