#include <fmt/format.h>

#include <cmath>
#include <numbers>
#include <sphagnum/support/angles.hpp>

namespace sphagnum {

void warn_if_degrees(const Context& context, double angle, const Location& where) {
  const auto is_whole = [](double number) { return std::abs(number - std::round(number)) < 1e-6; };
  const double degrees = angle * 180 / std::numbers::pi;
  if (is_whole(degrees) || std::abs(angle) < (is_whole(angle) ? 4 : 6.3)) return;
  context.log(
      LogLevel::warning,
      fmt::format("{0}: angles are in radians, so {1:g} turns by {2:.0f} degrees; for {1:g} degrees write "
                  "'radians({1:g})'",
                  where.text(), angle, degrees));
}

}  // namespace sphagnum
