#include "overlap.hpp"

#include <fmt/format.h>

#include <sphagnum/formula.hpp>
#include <sphagnum/internal/levels.hpp>

#include "embedded/kernels/core/refinement/depths.cl.hpp"
#include "embedded/kernels/core/refinement/guards.cl.hpp"
#include "embedded/kernels/core/refinement/points.cl.hpp"
#include "kernel_arguments.hpp"

namespace sphagnum {
namespace {

/// In coarse spacings: how far past their turn more than a few particles may be, and how far spray may fly
/// between two exchanges. A fine particle needs two to change its level, and must not outrun its walls.
constexpr double stride = 0.5;
constexpr double longest_travel = 3;
constexpr double tolerated_share = 0.002;
/// Terms may add or remove particles where nothing moves.
constexpr std::int64_t longest_pause = 100;

constexpr double any_depth = 1e30;

double number_defined_as(const std::string& definition) { return Formula({definition}, {}).evaluate()[0]; }

Side side_of(const Context& level, const std::string& name, GuardRole role) {
  Group& fluid = level.group({name});
  return {level, fluid, role, role == GuardRole::parent ? parent_slot_name(fluid) : child_slot_name(fluid)};
}

bool is_schemes_own(const std::string& field) {
  return field == "id" || field == "position" || field == "mass" || field == "velocity" ||
         field == "density" || field == "pressure" || field == "spacing";
}

}  // namespace

Overlap::Overlap(const Zones& zones, std::size_t fine_level, const Context& coarse, const Context& fine,
                 const std::string& fluid)
    : zones_(zones),
      level_(fine_level),
      coarse_(side_of(coarse, fluid, GuardRole::parent)),
      fine_(side_of(fine, fluid, GuardRole::child)),
      device_starts_(fine.device, Scalar::uint32),
      families_(fine.device, Scalar::uint32),
      parents_(fine.device, fine.world.real),
      children_(fine.device, fine.world.real),
      count_late_(fine.device, {embedded::points_cl, embedded::depths_cl}, "count_late",
                  kernel_defines(fine.world)),
      background_pressure_(number_defined_as(fine.definitions.at("background_pressure"))) {}

void Overlap::fit_kernels() {
  std::vector<std::string> carried;
  for (const Field* field : coarse_.fluid.fields()) {
    const std::string& name = field->name();
    if (field->declaration().role != FieldRole::state || field->declaration().type == FieldType::key ||
        is_schemes_own(name) || (field->uniform() && field->uniform() == fine_.fluid.field(name).uniform()))
      continue;
    carried.push_back(name);
  }
  if (follow_ && carried == carried_) return;
  carried_ = std::move(carried);
  argument_names_.clear();
  std::string each_field;
  int width = 0;
  for (const std::string& name : carried_) {
    const Field& field = coarse_.fluid.field(name);
    each_field += fmt::format(" DO({}, {}, {}, {}, {:d})", argument_names_.size(), name_of(field.scalar()),
                              field.components(), width, !field.declaration().rate.empty());
    argument_names_.push_back(fmt::format("field{}", argument_names_.size()));
    width += field.components();
  }
  const World& world = fine_.context.world;
  Defines defines = kernel_defines(world);
  defines.insert(defines.end(), {{"EACH_FIELD(DO)", each_field}, {"CARRIED_WIDTH", std::to_string(width)}});
  const Device& device = fine_.context.device;
  const std::vector<Source> sources{embedded::points_cl, embedded::guards_cl};
  publish_.emplace(device, sources, "publish", defines);
  follow_.emplace(device, sources, "follow", defines);
  inherit_.emplace(device, sources, "inherit", defines);
  for (Array* table : {&parents_, &children_})
    *table = Array(device, world.real, 0, 5 + (4 + world.dimensions) * world.dimensions + width);
}

void Overlap::publish(const Side& side) {
  Array& table = side.role == GuardRole::parent ? parents_ : children_;
  table.resize(side.role == GuardRole::parent ? starts_.size() - 1 : starts_.back());
  table.zero();
  FieldArguments arguments{side.fluid, {{"background_pressure", background_pressure_}, {"table", table}}};
  arguments.read({{"slots", side.slot},
                  {"masses", "mass"},
                  {"positions", "position"},
                  {"velocities", "velocity"},
                  {"accelerations", "acceleration"},
                  {"pressures", "pressure"},
                  {"densities", "density"},
                  {"density_rates", "density_rate"},
                  {"fluid_covers", "fluid_cover"},
                  {"support_covers", "support_cover"},
                  {"pressure_slopes", "pressure_slope"},
                  {"velocity_slopes", "velocity_slope"}});
  for (std::size_t k = 0; k < carried_.size(); ++k) arguments.read({{argument_names_[k], carried_[k]}});
  arguments.launch(*publish_);
  const Ranks& ranks = side.context.ranks;
  if (ranks.is_split()) table.write_converted(ranks.sum(table.read_converted()));
}

FieldArguments Overlap::arguments_of_guards(const Side& side, bool settles) {
  FieldArguments arguments{side.fluid,
                           {{"role", static_cast<int>(side.role)},
                            {"starts", device_starts_},
                            {"families", families_},
                            {"settles", settles ? 1 : 0},
                            {"box_count", boxes().size() / 2},
                            {"boxes", boxes()},
                            {"period", listed(side.context.world.periods())}}};
  arguments.read({{"slots", side.slot}, {"flags", guard_flag_name}, {"positions", "position"}});
  return arguments;
}

double Overlap::sound_speed() {
  const auto own = fine_.fluid.properties.find("own_sound_speed");
  if (own != fine_.fluid.properties.end() && own->second > 0) return own->second;
  const std::string& definition = fine_.context.definitions.at("sound_speed");
  if (definition != sound_speed_.first) sound_speed_ = {definition, number_defined_as(definition)};
  return sound_speed_.second;
}

void Overlap::follow(const Side& side, double span, bool settles) {
  const bool are_children = side.role == GuardRole::child;
  const double spacing = zones_.spacing(level_ - 1);
  FieldArguments arguments = arguments_of_guards(side, settles);
  arguments.list.insert(
      arguments.list.end(),
      {{"sources", are_children ? parents_ : children_},
       {"span", span},
       {"bound_depth", spacing * (are_children ? depths::outer_bound : depths::inner_bound)},
       {"squared_sound_speed", sound_speed() * sound_speed()}});
  arguments.read({{"fluid_covers", "fluid_cover"},
                  {"pressure_slopes", "pressure_slope"},
                  {"velocity_slopes", "velocity_slope"}});
  // An edit of what moves the particles voids the bounds on their travel.
  const FieldArguments::Names state{{"shifts", "spreading_velocity"},
                                    {"velocities", "velocity"},
                                    {"accelerations", "acceleration"},
                                    {"pressures", "pressure"},
                                    {"densities", "density"}};
  settles ? arguments.write(state) : arguments.read(state);
  arguments.write({{"shares", "_guard_share"},
                   {"guard_velocities", "_guard_velocity"},
                   {"guard_accelerations", "_guard_acceleration"},
                   {"guard_pressures", "_guard_pressure"},
                   {"pressure_rates", "_guard_pressure_rate"}});
  arguments.launch(*follow_);
}

void Overlap::inherit(const Side& side, bool settles) {
  FieldArguments arguments = arguments_of_guards(side, settles);
  arguments.list.insert(arguments.list.end(), {{"parents", parents_},
                                               {"children", children_},
                                               {"spacing", zones_.spacing(level_ - 1)},
                                               {"zone_speed", zone_speed},
                                               {"sound_speed", sound_speed()}});
  arguments.read({{"face_offsets", "_face_offset"}, {"face_weights", "_face_weight"}});
  arguments.write({{"ceded_pushes", ceded_push_names.at(side.role == GuardRole::child ? 0 : 1)},
                   {"masses", "mass"},
                   {"returns", "_guard_return"}});
  for (std::size_t k = 0; k < carried_.size(); ++k) arguments.write({{argument_names_[k], carried_[k]}});
  arguments.launch(*inherit_);
}

void Overlap::lead_fine_guards(double span, bool settles) {
  if (starts_.size() == 1) return;
  const Device::Timer timer(fine_.context.device, "guards");
  // Not again before the children's table, since that would void the parents'.
  fit_kernels();
  publish(coarse_);
  follow(fine_, span, settles);
}

void Overlap::match_guards(bool settles) {
  if (starts_.size() == 1) return;
  const Device::Timer timer(fine_.context.device, "guards");
  publish(fine_);
  follow(coarse_, 0, settles);
  inherit(coarse_, settles);
  inherit(fine_, settles);
}

void Overlap::settle() {
  lead_fine_guards(0, true);
  match_guards(true);
}

void Overlap::upload_families() {
  std::vector<std::uint32_t> families;
  families.reserve(starts_.back());
  for (std::uint32_t family = 0; family + 1 < starts_.size(); ++family)
    families.resize(starts_[family + 1], family);
  device_starts_.write(starts_);
  families_.write(families);
}

void Overlap::carry_out(Edge edge) {
  if (edge.has_changed) {
    apply_changes(coarse_, edge.coarse);
    // The levels draw their ids from one sequence.
    fine_.fluid.next_id() = std::max(fine_.fluid.next_id(), coarse_.fluid.next_id());
    apply_changes(fine_, edge.fine);
    starts_ = std::move(edge.starts);
    upload_families();
    settle();
  }
  last_travels_ = {coarse_.fluid.mark().travel, fine_.fluid.mark().travel, zones_.travel(level_)};
  last_step_ = coarse_.context.steps;
}

void Overlap::begin() {
  Edge edge;
  edge.coarse.particles = read_relatives(coarse_, zones_, level_, depths::outer_walls, any_depth);
  edge.fine.particles = read_relatives(fine_, zones_, level_, -any_depth, depths::recruits);
  plan_first_families(site(), edge);
  carry_out(std::move(edge));
}

double Overlap::travel() const {
  return std::max(coarse_.fluid.mark().travel - last_travels_[0],
                  fine_.fluid.mark().travel - last_travels_[1]) +
         zones_.travel(level_) - last_travels_[2];
}

std::size_t Overlap::count_late() {
  Array late(fine_.context.device, Scalar::uint32, 1);
  late.zero();
  for (const Side* side : {&coarse_, &fine_}) {
    // A child may lie half a spacing from the centre of its family.
    const std::vector<double> limits =
        side->role == GuardRole::parent
            ? std::vector{-any_depth, depths::outer_guards + stride, -depths::lag - stride,
                          depths::lag + stride}
            : std::vector{depths::inner_guards - stride - 0.5, any_depth, -any_depth, any_depth};
    FieldArguments arguments{side->fluid,
                             {{"role", static_cast<int>(side->role)},
                              {"box_count", boxes().size() / 2},
                              {"boxes", boxes()},
                              {"period", listed(side->context.world.periods())},
                              {"spacing", zones_.spacing(level_ - 1)},
                              {"limits", limits},
                              {"late", late}}};
    arguments.read({{"positions", "position"},
                    {"slots", side->slot},
                    {"flags", guard_flag_name},
                    {"fluid_covers", "fluid_cover"}});
    arguments.launch(count_late_);
  }
  return fine_.context.ranks.sum(late.read<std::uint32_t>()[0]);
}

bool Overlap::is_due() {
  const double spacings = travel() / zones_.spacing(level_ - 1);
  if (spacings > longest_travel || coarse_.context.steps >= last_step_ + longest_pause) return true;
  return spacings > stride &&
         static_cast<double>(count_late()) > tolerated_share * static_cast<double>(starts_.size());
}

const Array& Overlap::boxes() {
  if (!boxes_ || boxes_travel_ != zones_.travel(level_))
    boxes_ = zones_.device_boxes(level_, fine_.context.device);
  boxes_travel_ = zones_.travel(level_);
  return *boxes_;
}

void Overlap::exchange(std::span<const JumpListener> listeners) {
  if (!is_due()) return;
  const Device::Timer timer(fine_.context.device, "families");
  Edge edge{.starts = starts_};
  edge.coarse.particles =
      read_relatives(coarse_, zones_, level_, depths::outer_guards - depths::lag, any_depth);
  edge.fine.particles = read_relatives(fine_, zones_, level_, -any_depth, depths::recruits);
  plan_families(site(), edge);
  for (const JumpListener& listener : listeners) listener(fine_.fluid.name(), edge.jumps);
  carry_out(std::move(edge));
}

EdgeSite Overlap::site() const {
  const World& world = coarse_.context.world;
  return {world, zones_, level_, *coarse_.fluid.rest_density * std::pow(*world.spacing, world.dimensions)};
}

void Overlap::keep(const State& state) {
  state.keep("starts", starts_);
  state.keep("travels", last_travels_);
  state.keep("last_step", last_step_);
  state.keep("zone_speed", zone_speed);
  if (!state.is_restoring()) return;
  upload_families();
  boxes_.reset();
}

}  // namespace sphagnum
