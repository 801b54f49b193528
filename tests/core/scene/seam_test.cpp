// Periods that are no whole number of spacings.
#include <fmt/format.h>

#include "support/refusals.hpp"

namespace {

std::string periodic_scene(const std::string& range, const std::string& groups, int dimensions = 2,
                           const std::string& spacing = "0.02") {
  return fmt::format("dimensions: {}\nspacing: {}\nperiodic: {{{}}}\ngroups:\n{}", dimensions, spacing, range,
                     groups);
}

std::string water_of(const std::string& shapes) {
  return "  water: {kind: fluid, density: 1000, fill: [" + shapes + "]}\n";
}

std::string floor_of(const std::string& shapes) { return "  floor: {kind: wall, fill: [" + shapes + "]}\n"; }

std::string drop() { return water_of("sphere: {center: [0, 0.3], radius: 0.1}"); }

}  // namespace

TEST_CASE("Shapes whose ends meet with a gap or an overlap are refused, with a spacing that fits") {
  const std::string channel = water_of("box: {min: [0, 0], max: [1.009, 0.2]}");
  check_refusal(
      periodic_scene("x: §[0, 1.009]", channel), {},
      "50.45 spacings, so 'water' has a gap of 0.45 spacings where its ends meet; make the 'spacing' "
      "0.02018, or the range [0, 1]");
  CHECK(load_scene(periodic_scene("x: [0, 1.009]", channel, 2, "0.02018")).group("water").size() == 500);

  for (const auto& [shapes, cause] :
       {std::pair{"tank: {min: [0, 0], max: [1.016, 0.5]}", "'floor' has an overlap of 0.2"},
        {"box: {min: [-0.3, 0], max: [0.716, 0.06]}", "'floor' has an overlap of 0.2"},
        {"box: {min: [0, 0], max: [0.5, 0.06]}, box: {min: [0.5, 0], max: [1, 0.06]}",
         "'floor' has a gap of 0.8"}})
    check_refusal(periodic_scene("x: §[0, 1.016]", drop() + floor_of(shapes)), {}, cause);
  check_refusal(
      periodic_scene("x: [0, 0.2], z: §[5, 5.206]",
                     water_of("cylinder: {from: [0.1, 0, 5], to: [0.1, 0, 5.206], radius: 0.05}"), 3),
      {}, "along z is 10.3 spacings, so 'water' has a gap of 0.3");
}

TEST_CASE("Any period will do for shapes that do not span it, for points, and within rounding") {
  const auto count = [](const std::string& range, const std::string& groups) {
    return load_scene(periodic_scene(range, groups)).groups()[0]->size();
  };
  CHECK(count("x: [0, 1.009]", drop() + floor_of("box: {min: [0.1, 0], max: [0.9, 0.06]}")) == 80);
  CHECK(count("x: [0, 1.009]",
              water_of("box: {min: [0, 0], max: [0.2, 0.2]}, box: {min: [1.5, 0], max: [1.7, 0.2]}")) == 200);
  CHECK(count("x: [0, 1.009]",
              "  cloud: {kind: points, fill: [box: {min: [0, 0], max: [1.009, 0.2]}]}\n" + drop()) == 500);
  CHECK(count("x: [0, 1.0004]", water_of("box: {min: [0, 0], max: [1, 0.2]}")) == 500);
}
