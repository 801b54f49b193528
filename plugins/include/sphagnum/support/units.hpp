#pragma once
// Units, as the headers of tables spell them.
#include <array>
#include <optional>
#include <string_view>

namespace sphagnum {

struct Unit {
  /// The SI units in one of it. Angles are pure numbers, in radians.
  double factor = 1;
  /// The powers of length, mass, time and temperature.
  std::array<int, 4> dimension{};
};

/// Reads `mm`, `kg/m3`, `m s^-2` and the like. `MM` and `kpa` pass only if `is_any_case`, which suits a
/// column whose dimension is known: elsewhere `mM` is no length.
std::optional<Unit> read_unit(std::string_view text, bool is_any_case = true);

}  // namespace sphagnum
