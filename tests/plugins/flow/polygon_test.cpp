#include <fmt/format.h>

#include "support/numbers.hpp"
#include "support/refusals.hpp"

namespace {

std::string scene_of(const std::string& keys, int dimensions = 2) {
  return fmt::format(
      "dimensions: {}\nspacing: 0.1\ngroups:\n  shape: {{kind: points, fill: [polygon: {{{}}}]}}\n",
      dimensions, keys);
}

}  // namespace

TEST_CASE("A concave polygon is filled alike in either order, and with its first point repeated") {
  sphagnum::Simulation simulation = load_scene(
      scene_of(GENERATE("points: [[0, 0], [1, 0], [1, 0.3], [0.4, 0.3], [0.4, 1], [0, 1]]",
                        "points: [[0, 1], [0.4, 1], [0.4, 0.3], [1, 0.3], [1, 0], [0, 0], [0, 1]]")));
  const Numbers places = simulation.read("shape", "position");
  REQUIRE(places.size() == std::size_t{2} * (10 * 3 + 4 * 7));
  for (std::size_t k = 0; k < places.size(); k += 2) CHECK((places[k] < 0.4 || places[k + 1] < 0.3));
}

TEST_CASE("In 3-D a polygon is swept along a vector") {
  // Each of the five layers is the same rectangle, moved by a whole spacing.
  CHECK(load_scene(
            scene_of("points: [[0, 0, 0], [0.6, 0, 0], [0.6, 0, 0.3], [0, 0, 0.3]], extrude: [0.5, -0.5, 0]",
                     3))
            .count("shape") == std::size_t{6} * 3 * 5);
}

TEST_CASE("A polygon that encloses nothing clear is refused") {
  check_refusal(scene_of("points: §[[0, 0], [1, 0], [0, 0]]"), {}, "three different points");
  check_refusal(scene_of("points: §[[0, 0], [1, 1], [2, 2]]"), {}, "on one line");
  check_refusal(scene_of("points: [[0, 0], [1, 1], §[1, 0], [0, 1]]"), {}, "crosses");
  check_refusal(scene_of("points: [[0, 0], [1, 0], [0, 1]], extrude: §[0, 1]"), {}, "only a 3-D scene");
  check_refusal(scene_of("points: [[0, 0, 0], [1, 0, 0], [0, 1, 0]], extrude: §[1, 1, 0]", 3), {},
                "out of the polygon's plane");
}
