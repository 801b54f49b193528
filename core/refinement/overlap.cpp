#include "overlap.hpp"

#include <fmt/format.h>

#include <sphagnum/formula.hpp>
#include <sphagnum/internal/levels.hpp>

#include "embedded/kernels/core/refinement/guards.cl.hpp"
#include "embedded/kernels/core/refinement/points.cl.hpp"
#include "kernel_defines.hpp"

namespace sphagnum {
namespace {

/// In coarse spacings: how far a particle may move between two exchanges.
constexpr double stride = 0.75;
/// Terms may add or remove particles where nothing moves.
constexpr std::int64_t longest_pause = 100;

constexpr double any_depth = 1e30;

double number_defined_as(const std::string& definition) { return Formula({definition}, {}).evaluate()[0]; }

Side side_of(const Context& level, const std::string& name, GuardRole role) {
  Group& fluid = level.group({name});
  return {level, fluid, role, role == GuardRole::parent ? parent_slot_name(fluid) : child_slot_name(fluid)};
}

double tune(const char* name, double value) { return getenv(name) ? atof(getenv(name)) : value; }

bool is_schemes_own(const std::string& field) {
  return field == "id" || field == "position" || field == "mass" || field == "velocity" || field == "density" ||
         field == "pressure" || field == "spacing";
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
      table_(fine.device, fine.world.real),
      places_(fine.device, fine.world.real, 0, 1 + 2 * fine.world.dimensions),
      background_pressure_(number_defined_as(fine.definitions.at("background_pressure"))) {}

void Overlap::fit_kernels() {
  std::vector<std::string> carried;
  for (const Field* field : coarse_.fluid.fields()) {
    const std::string& name = field->name();
    if (field->declaration().role != FieldRole::state || field->declaration().type == FieldType::key ||
        is_schemes_own(name) ||
        (field->uniform() && field->uniform() == fine_.fluid.field(name).uniform()))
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
                              field.components(), width, is_real(field.scalar()));
    argument_names_.push_back(fmt::format("field{}", argument_names_.size()));
    width += field.components();
  }
  const World& world = fine_.context.world;
  Defines defines = kernel_defines(world);
  defines.insert(defines.end(), {{"EACH_FIELD(DO)", each_field}, {"CARRIED_WIDTH", std::to_string(width)},
    {"LEAST_SHARE", getenv("LS") ? getenv("LS") : "0.05f"}, {"PRESSURE_SHARE", getenv("PS") ? getenv("PS") : "way*way*way"}, {"CENTER_SLACK", getenv("CS") ? getenv("CS") : "0.15f"}, {"CHILD_SLACK", getenv("HS") ? getenv("HS") : "0.7f"}});
  const Device& device = fine_.context.device;
  static const std::string text = getenv("GK") ? read_file(getenv("GK")) : std::string(embedded::guards_cl.text);
  const std::vector<Source> sources{embedded::points_cl, {"gk", text}};
  publish_.emplace(device, sources, "publish", defines);
  publish_places_.emplace(device, sources, "publish_places", defines);
  follow_.emplace(device, sources, "follow", defines);
  table_ = Array(device, world.real, 0, 4 + (4 + world.dimensions) * world.dimensions + width);
}

void Overlap::sum_over_ranks(Array& table) const {
  const Ranks& ranks = fine_.context.ranks;
  if (ranks.is_split()) table.write_converted(ranks.sum(table.read_converted()));
}

void Overlap::publish(const Side& side, std::size_t rows) {
  fit_kernels();
  table_.resize(rows);
  table_.zero();
  const Group& fluid = side.fluid;
  std::vector<Argument> arguments{{"count", fluid.size()}, {"role", static_cast<int>(side.role)}, {"table", table_}};
  const auto add = [&](std::string_view argument, std::string_view field) {
    arguments.emplace_back(argument, fluid.field(field).values());
  };
  add("slots", side.slot);
  add("flags", guard_flag_name);
  add("masses", "mass");
  add("positions", "position");
  add("velocities", "velocity");
  add("accelerations", "acceleration");
  add("pressures", "pressure");
  add("densities", "density");
  add("density_rates", "density_rate");
  add("covers", "fluid_cover");
  add("pressure_slopes", "pressure_slope");
  add("velocity_slopes", "velocity_slope");
  for (std::size_t k = 0; k < carried_.size(); ++k) add(argument_names_[k], carried_[k]);
  publish_->launch(fluid.size(), publish_->group_size_up_to(128), arguments);
  sum_over_ranks(table_);
}

void Overlap::follow(const Side& side, double span, bool settles) {
  const std::string& definition = side.context.definitions.at("sound_speed");
  if (definition != sound_speed_.first) sound_speed_ = {definition, number_defined_as(definition)};
  const Group& fluid = side.fluid;
  const auto own = fluid.properties.find("own_sound_speed");
  const double sound_speed = own != fluid.properties.end() && own->second > 0 ? own->second : sound_speed_.second;
  if (!boxes_ || zones_.moves(level_)) boxes_ = zones_.device_boxes(level_, fluid.device());
  std::vector<Argument> arguments{{"count", fluid.size()},
                                  {"slots", fluid.field(side.slot).values()},
                                  {"flags", fluid.field(guard_flag_name).values()},
                                  {"role", static_cast<int>(side.role)},
                                  {"starts", device_starts_},
                                  {"families", families_},
                                  {"table", table_},
                                  {"places", places_},
                                  {"span", span},
                                  {"settles", settles ? 1 : 0},
                                  {"box_count", boxes_->size() / 2},
                                  {"boxes", *boxes_},
                                  {"period", listed(side.context.world.periods())},
                                  {"spacing", zones_.spacing(level_ - 1)},
                                  {"ramp", side.role == GuardRole::child ? std::vector{tune("F0", 0), tune("F1", 2.5)} : std::vector{tune("C0", 0), tune("C1", 3.5)}},
                                  {"squared_sound_speed", sound_speed * sound_speed},
                                  {"background_pressure", background_pressure_},
                                  {"zone_speed", zone_speed},
                                  {"positions", fluid.position().values()}};
  // An edit of what moves the particles would void the bounds on their travel.
  const auto add = [&](std::string_view argument, std::string_view name, bool is_written = true) {
    Field& field = fluid.field(name);
    arguments.emplace_back(argument, is_written ? field.edit() : field.values());
  };
  add("masses", "mass", side.role == GuardRole::parent);
  add("shifts", "spreading_velocity", settles);
  add("velocities", "velocity", settles);
  add("accelerations", "acceleration", settles);
  add("pressures", "pressure", settles);
  add("densities", "density", settles);
  add("shares", "_guard_share");
  add("pressure_shares", "_guard_pressure_share");
  add("guard_velocities", "_guard_velocity");
  add("guard_accelerations", "_guard_acceleration");
  add("guard_pressures", "_guard_pressure");
  add("pressure_rates", "_guard_pressure_rate");
  add("pulls", "_guard_pull");
  add("passing_speeds", "_guard_passing_speed");
  for (std::size_t k = 0; k < carried_.size(); ++k) add(argument_names_[k], carried_[k]);
  follow_->launch(fluid.size(), follow_->group_size_up_to(128), arguments);
}

void Overlap::lead_fine_guards(double span, bool settles) {
  if (starts_.size() == 1) return;
  const Device::Timer timer(fine_.context.device, "guards");
  publish(coarse_, starts_.size() - 1);
  const Group& fluid = fine_.fluid;
  places_.resize(starts_.back());
  places_.zero();
  publish_places_->launch(fluid.size(), {{"count", fluid.size()},
                                         {"slots", fluid.field(fine_.slot).values()},
                                         {"flags", fluid.field(guard_flag_name).values()},
                                         {"masses", fluid.field("mass").values()},
                                         {"positions", fluid.position().values()},
                                         {"velocities", fluid.field("velocity").values()},
                                         {"table", places_}});
  sum_over_ranks(places_);
  follow(fine_, span, settles);
}

void Overlap::match_coarse_guards(bool settles) {
  if (starts_.size() == 1) return;
  const Device::Timer timer(fine_.context.device, "guards");
  publish(fine_, starts_.back());
  follow(coarse_, 0, settles);
}

void Overlap::settle() {
  lead_fine_guards(0, true);
  match_coarse_guards(true);
}

void Overlap::upload_families() {
  std::vector<std::uint32_t> families;
  families.reserve(starts_.back());
  for (std::uint32_t family = 0; family + 1 < starts_.size(); ++family) families.resize(starts_[family + 1], family);
  device_starts_.write(starts_);
  families_.write(families);
}

void Overlap::carry_out(Edge edge) {
  is_overdue_ = edge.is_overdue;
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
  return std::max(coarse_.fluid.mark().travel - last_travels_[0], fine_.fluid.mark().travel - last_travels_[1]) +
         zones_.travel(level_) - last_travels_[2];
}

bool Overlap::is_due() const {
  return is_overdue_ || coarse_.context.steps >= last_step_ + longest_pause ||
         travel() > tune("ST", stride) * zones_.spacing(level_ - 1);
}

void Overlap::exchange() {
  if (!is_due()) return;
  const Device::Timer timer(fine_.context.device, "families");
  Edge edge{.starts = starts_};
  edge.coarse.particles = read_relatives(coarse_, zones_, level_, depths::outer_guards - depths::lag, any_depth);
  edge.fine.particles = read_relatives(fine_, zones_, level_, -any_depth, depths::recruits);
  plan_families(site(), edge);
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
  state.keep("is_overdue", is_overdue_);
  state.keep("zone_speed", zone_speed);
  if (state.is_restoring()) upload_families();
}

}  // namespace sphagnum
