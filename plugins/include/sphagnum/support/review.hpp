#pragma once
#include <sphagnum/context.hpp>

namespace sphagnum {

struct Speed {
  double value = 0;
  /// Such as "the 4 m/s of 'paddle'".
  std::string cause;
};

/// At evenly spaced times, before the run starts. There are none for a wall that stays in place.
std::vector<Pose> poses_over_run(Context& context, const Group& wall);

/// The greatest speed to which the scene's heights, velocities, pressures, motions and openings could bring
/// the fluids. Collective.
Speed expected_speed(Context& context, const Groups& fluids, double background_pressure);

/// For a weakly compressible scheme: warns of a sound speed that is too low, of walls thinner than
/// `least_thickness`, of gaps in them, and of fluids too unlike. `where` is the scheme's place. It returns
/// whether the fluids' weight or a speed will set off any sound.
bool review_liquid(Context& context, const Groups& fluids, double sound_speed, double least_thickness,
                   double greatest_density_ratio, const Location& where);

/// Sentences on two fluids whose densities differ more than the scheme can bear, if there are such.
std::optional<std::string> density_contrast(const Groups& fluids, double greatest_density_ratio);

}  // namespace sphagnum
