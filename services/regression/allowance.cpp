#include "allowance.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace sphagnum::regression {
namespace {

/// A tenth of the 1 % change that a test must notice.
constexpr double default_fraction = 1e-3;
/// Double precision gets no less, since its time steps are chosen in single precision.
constexpr double rounding = 16 * double{std::numeric_limits<float>::epsilon()};

/// `center` for `center_x`, `stress` for `stress_xy`, and `velocity` for a probe's `velocity_x_P1`.
std::string stem_of(const Columns& table, std::string column) {
  // The labels of a probe's or a gauge's points show in its own columns.
  for (std::size_t bar = 0; (bar = column.find('_', bar + 1)) != std::string::npos;) {
    if (table.contains("wet" + column.substr(bar)) || table.contains("height" + column.substr(bar)))
      column.erase(bar);
  }
  const std::size_t bar = column.find_last_not_of("xyz");
  return bar != std::string::npos && column[bar] == '_' && bar + 1 < column.size() ? column.substr(0, bar)
                                                                                   : column;
}

/// The parameters of those stages of a scene that have `key`.
std::vector<const Setting*> stages_with(const Setting& scene, std::string_view key) {
  std::vector<const Setting*> found;
  const Setting* stages = scene.find("stages");
  if (stages == nullptr) return found;
  for (const Setting& stage : stages->items) {
    if (!stage.items.empty() && stage.items[0].find(key) != nullptr) found.push_back(stage.items.data());
  }
  return found;
}

double sound_speed_of(const Setting& scene, const World& world) {
  for (const Setting* stage : stages_with(scene, "sound_speed")) {
    const Setting& value = *stage->find("sound_speed");
    if (value.form == Setting::Form::text)
      return Formula(value.text, world.constants, {"x", "y", "z", "t"}).evaluate(std::array<double, 4>{})[0];
  }
  return 0;
}

}  // namespace

void Spread::add(std::span<const double> numbers, std::size_t components) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  bounds_.resize(std::max(bounds_.size(), components), {infinity, -infinity});
  for (std::size_t k = 0; k < numbers.size(); ++k) {
    if (!std::isfinite(numbers[k])) continue;
    auto& [low, high] = bounds_[k % components];
    low = std::min(low, numbers[k]);
    high = std::max(high, numbers[k]);
  }
}

double Spread::range() const {
  double result = 0;
  for (const auto& [low, high] : bounds_) result = std::max(result, high - low);
  return result;
}

double Spread::magnitude() const {
  double result = 0;
  for (const auto& [low, high] : bounds_) result = std::max({result, -low, high});
  return result;
}

Allowances::Allowances(const Plan& plan, const Setting& scene, const Simulation& simulation,
                       const Record& baseline)
    : plan_(plan), baseline_(baseline), duration_(simulation.time() - simulation.world().start_time) {
  for (const auto& [name, frames] : baseline.series) {
    for (const Frame& frame : frames) {
      for (const auto& [field, values] : frame.fields)
        spreads_[name][field].add(values.numbers, values.components);
    }
  }
  find_noise(scene, simulation);
}

void Allowances::find_noise(const Setting& scene, const Simulation& simulation) {
  const World& world = simulation.world();
  const auto raise = [&](const std::string& name, double noise) {
    if (std::isfinite(noise)) noise_[name] = std::max(noise_[name], noise);
  };
  double extent = 0;
  double count = 1;
  double density = 0;
  double mass = 0;
  for (const Group* group : simulation.groups()) {
    for (const auto& [name, spread] : spreads_[group->name()]) raise(name, rounding * spread.magnitude());
    extent = std::max(extent, spreads_[group->name()]["position"].range());
    count += static_cast<double>(group->size());
    density = std::max(density, group->rest_density.value_or(0));
    if (group->find("mass") == nullptr || group->kind() == GroupKind::wall) continue;
    for (const double each : group->field("mass").read()) mass += each;
  }
  spacing_ = world.spacing.value_or(extent / std::pow(count, 1.0 / world.dimensions));
  const double gravity = std::hypot(world.gravity[0], world.gravity[1], world.gravity[2]);
  const double flow_speed = noise_["velocity"] / rounding;
  const double mean_step = duration_ / static_cast<double>(simulation.steps());
  double sound_speed = sound_speed_of(scene, world);
  // The scheme flow may choose it, and then steps by about two spacings of sound.
  const auto is_under_flow = [](const Group* group) { return group->find("slack") != nullptr; };
  if (sound_speed == 0 && mean_step > 0 && std::ranges::any_of(simulation.groups(), is_under_flow))
    sound_speed = 2 * spacing_ / mean_step;
  // Where nothing sets a speed, the slowest that matters crosses one spacing in the whole run.
  const double slowest = gravity == 0 && duration_ > 0 ? spacing_ / duration_ : 0;
  const double speed = std::max({flow_speed, sound_speed, slowest});
  // The time in which a particle answers its neighbours.
  const double moment = sound_speed > 0 ? spacing_ / sound_speed : mean_step;

  // Positions count from an origin among the particles, so their distance from zero plays no part.
  const double length = noise_["position"] = default_fraction * spacing_ + rounding * extent;
  const std::map<std::string, double> by_unit{{"m", rounding * extent},
                                              {"m/s", rounding * speed},
                                              {"m/s2", rounding * std::max(gravity, speed / moment)},
                                              {"1/s", rounding * speed / spacing_},
                                              {"kg/m3", rounding * density},
                                              {"Pa", rounding * density * speed * speed}};
  for (const Group* group : simulation.groups()) {
    for (const Field* field : group->fields()) {
      const FieldDeclaration& declaration = field->declaration();
      if (by_unit.contains(declaration.unit)) raise(field->name(), by_unit.at(declaration.unit));
      if (!declaration.rate.empty()) raise(declaration.rate, noise_[field->name()] / moment);
    }
  }
  for (const Setting* stage : stages_with(scene, "into")) {
    if (const Setting* source = stage->find("of"))
      raise(stage->find("into")->text.value, noise_[source->text.value] / spacing_);
  }

  // The columns of the built-in tables.
  for (const char* place : {"center", "min", "max", "height"}) noise_.try_emplace(place, length);
  const double velocity = noise_["velocity"];
  raise("momentum", mass * velocity);
  for (const char* energy : {"kinetic_energy", "internal_energy"})
    raise(energy, mass * velocity * (flow_speed + velocity));
  raise("potential_energy", mass * gravity * length);
  raise("force", noise_["pressure"] * std::pow(extent, world.dimensions - 1));
  raise("torque", noise_["force"] * extent);
  raise("wet", default_fraction);
}

double Allowances::noise_of(const std::string& name) const {
  const double own = noise_.contains(name) ? noise_.at(name) : 0;
  constexpr std::string_view ending = "_gradient";
  if (!name.ends_with(ending) || spacing_ == 0) return own;
  return std::max(own, noise_of(name.substr(0, name.size() - ending.size())) / spacing_);
}

std::optional<double> Allowances::given(const std::string& owner, const std::vector<std::string>& names,
                                        const Spread& spread) const {
  for (const std::string& prefix : {owner + ".", std::string()}) {
    for (const std::string& name : names) {
      for (const Tolerance& tolerance : plan_.tolerances) {
        if (tolerance.key.value == prefix + name)
          return tolerance.absolute + tolerance.relative * spread.magnitude();
      }
    }
  }
  if (names[0] == "default" || names[0] == "time") return {};
  return given(owner, {"default"}, spread);
}

double Allowances::of_time(const std::string& owner) const {
  Spread spread;
  spread.add(std::array{duration_}, 1);
  return given(owner, {"time"}, spread).value_or(default_fraction / 10 * duration_);
}

double Allowances::of_field(const std::string& series, const std::string& field) const {
  const Spread& spread = spreads_.at(series).at(field);
  if (const std::optional<double> allowance = given(series, {field}, spread)) return *allowance;
  if (field == "position") return noise_of(field);
  // Of a grid. On a lattice, rounding takes in or leaves out a whole shell of particles at the radius.
  if (field == "particle_count") return spread.magnitude() / 3;
  const auto& fields = baseline_.series.at(series).front().fields;
  if (fields.contains(field) && fields.at(field).is_integer) return 0;
  return default_fraction * spread.range() + std::max(noise_of(field), rounding * spread.magnitude());
}

double Allowances::of_column(const std::string& table, const std::string& column) const {
  const Columns& columns = baseline_.tables.at(table);
  const std::string stem = stem_of(columns, column);
  // The parts of a vector share one scale, since one that should be zero has none of its own.
  Spread spread;
  double range = 0;
  for (const auto& [name, numbers] : columns) {
    if (stem_of(columns, name) != stem) continue;
    Spread own;
    own.add(numbers, 1);
    range = std::max(range, own.range());
    spread.add(numbers, 1);
  }
  if (const std::optional<double> allowance = given(table, {column, stem}, spread)) return *allowance;
  if (column == "count") return 0;
  const bool is_place = stem == "center" || stem == "min" || stem == "max" || stem == "position";
  return default_fraction * range + std::max(noise_of(stem), is_place ? 0 : rounding * spread.magnitude());
}

void check_tolerances(const Plan& plan, const Record& record) {
  std::set<std::string> plain;
  std::set<std::string> qualified;
  const auto add = [&](const std::string& owner, const std::string& name) {
    for (const std::string& each : {name, std::string("default"), std::string("time")}) {
      plain.insert(each);
      qualified.insert(fmt::format("{}.{}", owner, each));
    }
  };
  for (const auto& [name, frames] : record.series) {
    for (const Frame& frame : frames) {
      for (const auto& field : frame.fields) add(name, field.first);
    }
  }
  for (const auto& [name, columns] : record.tables) {
    for (const auto& column : columns) {
      add(name, column.first);
      add(name, stem_of(columns, column.first));
    }
  }
  for (const Tolerance& tolerance : plan.tolerances) {
    const Text& key = tolerance.key;
    const std::set<std::string>& known = key.value.find('.') == std::string::npos ? plain : qualified;
    if (known.contains(key.value)) continue;
    throw InputError(key.where, fmt::format("the scene writes no field or column '{}'; {}", key.value,
                                            suggestion(key.value, {known.begin(), known.end()})));
  }
}

}  // namespace sphagnum::regression
