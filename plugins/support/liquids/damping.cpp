#include <sphagnum/support/damping.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <sphagnum/diagnosis.hpp>

namespace sphagnum {
namespace {

/// The least `alpha` of an artificial viscosity, or `delta` of a density diffusion, that has any effect.
constexpr double least_damping = 0.001;
/// A run in which sound crosses fewer smoothing lengths than this is over before its noise has grown.
constexpr double least_crossings = 50;

bool has_stage(const Context& context, const std::string& name) {
  return std::ranges::count(terms_of(context), name, &Term::stage) > 0;
}

/// Whether a plugin's term could be a damping: a force that depends on velocities, or a change of density.
bool may_damp(const Context& context, const Term& term, const Group& fluid) {
  const auto writes = [&](const char* field) {
    return context.stages_writing(fluid, field).contains(term.stage);
  };
  if (writes("density_rate") || writes("density") || writes("velocity")) return true;
  return writes("acceleration") &&
         (!term.native_passes.empty() || std::ranges::any_of(term.passes, [](const Pass& pass) {
           return (pass.before.value + pass.pair.value + pass.after.value).find("velocity") !=
                  std::string::npos;
         }));
}

/// `unit_viscosity` is the kinematic viscosity that equals an `alpha` of 1.
bool damps(const Context& context, const Term& term, const Group& fluid, double unit_viscosity) {
  if (std::ranges::count(term.groups, &fluid) == 0 || term.role.is_schemes_own || term.stage == "shifting")
    return false;
  // A plugin may have replaced a built-in term, and have other parameters.
  const auto parameter = [&](const char* name) -> std::optional<double> {
    const auto found = term.parameters.find(name);
    if (found == term.parameters.end() || found->second.numbers.empty()) return {};
    return found->second.numbers[0];
  };
  if (term.stage == "artificial_viscosity") return parameter("alpha").value_or(1) >= least_damping;
  if (term.stage == "density_diffusion") return parameter("delta").value_or(1) >= least_damping;
  if (term.stage != "viscosity") return may_damp(context, term, fluid);
  return term.name == term.stage &&
         (parameter("kinematic").value_or(unit_viscosity) >= least_damping * unit_viscosity ||
          parameter("smagorinsky") > 0.0 || parameter("yield_stress") > 0.0);
}

}  // namespace

void review_damping(const Context& context, const Groups& fluids, bool is_stirred, double sound_speed,
                    double smoothing_length, const Location& where) {
  const World& world = context.world;
  if (!is_stirred && !has_stage(context, "body_force") && open_boundaries_of(context).empty()) return;
  if (sound_speed * (world.end_time - world.start_time) < least_crossings * smoothing_length) return;
  // The artificial viscosity in the continuum limit.
  const double unit_viscosity = smoothing_length * sound_speed / (2 * (world.dimensions + 2));
  for (const Group* fluid : fluids) {
    if (std::ranges::any_of(terms_of(context),
                            [&](const Term& term) { return damps(context, term, *fluid, unit_viscosity); }))
      continue;
    const std::string missing = missing_damping(context);
    context.log(
        LogLevel::warning,
        fmt::format("{}: nothing damps the sound waves in '{}', so its noise and energy will grow; {}",
                    where.text(), fluid->name(),
                    missing.empty() ? "let the damping stages act on it, with an 'alpha' of 0.01 or more"
                                    : "add " + missing));
  }
}

std::string missing_damping(const Context& context) {
  std::string names;
  for (const char* name : {"artificial_viscosity", "density_diffusion"}) {
    if (!has_stage(context, name)) names += (names.empty() ? "" : " and ") + std::string(name);
  }
  return names;
}

}  // namespace sphagnum
