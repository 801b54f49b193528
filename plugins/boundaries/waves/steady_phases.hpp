#pragma once
#include "wave_theory.hpp"

namespace sphagnum {

/// By chance alone, 200 waves of a random sea miss its Hm0 by 5 %. So this tries many sets of random phases,
/// and gives the sea the set whose Hm0 since the start stays nearest to the spectrum's, from 80 peak periods
/// to 1000. `draws` has the sets, in turns.
void choose_steady_phases(std::span<Harmonic> sea, double peak_frequency, std::span<const double> draws);

}  // namespace sphagnum
