#include "placing.hpp"

#include <sphagnum/internal/launching.hpp>

#include "many_bodies.hpp"
#include "shared_structs.hpp"

namespace sphagnum {
namespace {

/// Four vectors as the reals of a `real16`.
std::vector<double> as_real16(const std::array<Vector, 4>& vectors) {
  std::vector<double> reals(16);
  for (std::size_t k = 0; k < 4; ++k)
    std::ranges::copy(vectors.at(k), reals.begin() + static_cast<std::ptrdiff_t>(4 * k));
  return reals;
}

/// Fills a slot of place.cl, whose work-groups begin at `first_group`, and returns where they end.
std::size_t add_solid(const RigidKernels& kernels, const Placement* placement, std::size_t slot,
                      std::size_t first_group, std::vector<Argument>& arguments) {
  static const SlotNames slot_names{"place", "kind",        "turn",         "motion",
                                    "arms",  "own_normals", "positions",    "normals",
                                    "spins", "velocities",  "accelerations"};
  const std::vector<std::string>& names = slot_names[slot];
  if (placement == nullptr) {
    for (std::size_t k = 0; k < names.size(); ++k)
      arguments.push_back(k < 4 ? Argument(names[k], 0) : optional_array(names[k], nullptr));
    return first_group;
  }
  Group& group = *placement->solid->group;
  const bool has_rates = group.kind() != GroupKind::points;
  const Field* own_normals = own_normal_field(group);
  const bool has_normals = own_normals != nullptr;
  const std::size_t count = placement->moves_particles ? group.size() : 0;
  const std::size_t end_group = first_group + count / (kernels.run * kernels.group_size) + 1;
  const Pose pose = placement->pose.value_or(Pose{});
  std::vector<double> turn = as_real16({pose.center, pose.rotation[0], pose.rotation[1], pose.rotation[2]});
  turn[3] = placement->solid->longest_arm;
  const auto edited = [&](bool has_it, std::string_view name) {
    return has_it ? &group.field(name).edit() : nullptr;
  };
  arguments.emplace_back(names[0], whole_numbers({placement->solid->frame, count, first_group, end_group}));
  arguments.emplace_back(names[1], std::vector<double>{placement->pose ? 0.0 : 1.0, has_normals ? 1.0 : 0.0,
                                                       has_rates ? 1.0 : 0.0});
  arguments.emplace_back(names[2], std::move(turn));
  arguments.emplace_back(names[3], as_real16({pose.velocity, pose.angular_velocity, pose.acceleration,
                                              pose.angular_acceleration}));
  // A move is announced with its length, so the positions are not marked as edited.
  const std::array<const Array*, 7> arrays{
      &arm_field(group).values(),          has_normals ? &own_normals->values() : nullptr,
      &group.position().values(),          edited(has_normals, wall_normal_name),
      edited(has_normals, wall_spin_name), edited(has_rates, "velocity"),
      edited(has_rates, "acceleration")};
  for (std::size_t k = 0; k < arrays.size(); ++k)
    arguments.push_back(optional_array(names[4 + k], arrays.at(k)));
  return end_group;
}

void place_many(const RigidKernels& kernels, const Solid& solid, const Array& frames, const Array& bodies,
                double ahead) {
  Group& group = *solid.group;
  const Field* own_normals = own_normal_field(group);
  const bool has_normals = own_normals != nullptr;
  const std::size_t body_count = solid.many->members.size();
  const Device::Timer timer(frames.device(), "solids");
  kernels.launch_in_runs(
      *kernels.place_many, std::max(group.size(), body_count),
      {{"frames", frames},
       {"bodies", bodies},
       {"ahead", ahead},
       {"low", kernels.low},
       {"period", kernels.period},
       {"first_body", solid.frame},
       {"body_count", body_count},
       {"count", group.size()},
       {"has_normals", has_normals ? 1 : 0},
       {"numbers", group.field(body_number_name).values()},
       {"arms", arm_field(group).values()},
       optional_array("own_normals", has_normals ? &own_normals->values() : nullptr),
       {"positions", group.position().values()},
       optional_array("normals", has_normals ? &group.field(wall_normal_name).edit() : nullptr),
       optional_array("spins", has_normals ? &group.field(wall_spin_name).edit() : nullptr),
       {"velocities", group.field("velocity").edit()},
       {"accelerations", group.field("acceleration").edit()}});
}

}  // namespace

Array frames_at_rest(const Context& context, std::span<Solid> solids) {
  const World& world = context.world;
  const SharedStruct frame = frame_struct(world.real);
  std::vector<double> values;
  for (Solid& solid : solids) {
    solid.frame = values.size() / frame.size();
    values.resize(values.size() + (solid.many ? solid.many->members.size() : 1) * frame.size());
    frame.set(values, solid.frame, "center", world.separation(solid.center, world.origin), solid.longest_arm);
    frame.set_rows(values, solid.frame, "rotation", Pose{}.rotation);
  }
  Array frames = frame.make_array(context.device, 0);
  write_reals(frames, values);
  return frames;
}

void queue_placements(const RigidKernels& kernels, std::vector<Placement> placements, const Array& frames,
                      const Array* bodies, double ahead) {
  for (const Placement& placement : placements) {
    if (placement.solid->many) place_many(kernels, *placement.solid, frames, *bodies, ahead);
  }
  std::erase_if(placements, [](const Placement& placement) { return placement.solid->many != nullptr; });
  for (std::size_t first = 0; first < placements.size(); first += kernels.solid_slots) {
    std::vector<Argument> arguments{{"frames", frames},
                                    optional_array("bodies", bodies),
                                    {"ahead", ahead},
                                    {"low", kernels.low},
                                    {"period", kernels.period}};
    std::size_t groups = 0;
    for (std::size_t slot = 0; slot < kernels.solid_slots; ++slot) {
      const Placement* placement = first + slot < placements.size() ? &placements[first + slot] : nullptr;
      groups = add_solid(kernels, placement, slot, groups, arguments);
    }
    const Device::Timer timer(frames.device(), "solids");
    kernels.place_solids.launch(groups * kernels.group_size, kernels.group_size, arguments);
  }
}

}  // namespace sphagnum
