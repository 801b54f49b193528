#include <algorithm>
#include <cmath>

#include "support/logged_scene.hpp"

using namespace sphagnum;

namespace {

/// Compares the fields `nearest_id` and `nearest_distance` with a search of all pairs.
void check_nearest_fields(const Simulation& simulation, const std::string& name, const std::string& in) {
  const World& world = simulation.world();
  const std::vector<double> queries = by_id(simulation.group(name), "position");
  const std::vector<double> points = by_id(simulation.group(in), "position");
  const std::vector<double> ids = by_id(simulation.group(name), "nearest_id");
  const auto k = static_cast<std::size_t>(simulation.group(name).field("nearest_id").components());
  std::vector<double> least;
  std::vector<double> of_ids;
  for (std::size_t query = 0; query < simulation.group(name).size(); ++query) {
    std::vector<double> distances(simulation.group(in).size());
    for (std::size_t at = 0; at < points.size(); ++at) {
      const std::size_t axis = at % world.axes();
      const double gap = queries[query * world.axes() + axis] - points[at];
      double& distance = distances[at / world.axes()];
      distance = std::hypot(distance, world.period(axis) > 0 ? std::remainder(gap, world.period(axis)) : gap);
    }
    if (name == in) distances[query] = INFINITY;
    for (const double id : std::span(ids).subspan(query * k, k))
      of_ids.push_back(distances.at(static_cast<std::size_t>(id)));
    std::ranges::sort(distances);
    least.insert(least.end(), distances.begin(), distances.begin() + static_cast<std::ptrdiff_t>(k));
  }
  CHECK(misses(by_id(simulation.group(name), "nearest_distance"), least, 1e-6) == 0);
  CHECK(misses(of_ids, least, 1e-6) == 0);
}

}  // namespace

TEST_CASE("the shipped cloud has its slope everywhere", "[gradient][nearest]") {
  LoggedScene scene;
  Simulation simulation = scene.load_file(project_file("scenes/cloud.yaml"));
  simulation.run();
  CHECK(scene.warnings.empty());
  CHECK(misses(simulation.group("cloud").field("slope").read(), {3, -2, 1}, 1e-4) == 0);
  CHECK(std::ranges::is_sorted(simulation.group("cloud").field("z_index").read()));
  check_nearest_fields(simulation, "sensors", "cloud");
}

TEST_CASE("gradients of vectors, of gradients and from other groups, and a term that reads one",
          "[gradient]") {
  LoggedScene scene;
  scene.folder.write(
      "spin.yaml",
      "name: spin\nfields: {spin: {}}\nafter: i.spin = i.flow_gradient.y.x - i.flow_gradient.x.y\n");
  Simulation simulation = scene.load(R"(
dimensions: 2
spacing: 0.1
plugins: [spin.yaml]
groups:
  sheet:
    kind: points
    fill: [box: {min: [0, 0], max: [1.3, 1.3]}]
    initial: {flow: [x + 2 * y, 7 * x - 4 * y], bowl: x^2 + 3 * x * y, ramp: 2 * x + y}
  row: {kind: points, fill: [box: {min: [0, 1.3], max: [1, 1.4]}], initial: {ramp: 2 * x + y}}
stages:
  - gradient: {groups: sheet, of: flow, radius: 0.15}
  - spin: {groups: sheet}
  - gradient: {groups: sheet, of: bowl, into: slope, radius: 0.15}
  - gradient: {groups: sheet, of: slope, into: bend, radius: 0.15}
  - gradient: {groups: row, of: ramp, into: along, radius: 0.15}
  - gradient: {groups: row, from: sheet, of: ramp, into: whole, radius: 0.15}
)");
  simulation.run();
  const Group& sheet = simulation.group("sheet");
  CHECK(scene.warnings.empty());
  CHECK(misses(sheet.field("flow_gradient").read(), {1, 2, 7, -4}, 1e-4) == 0);
  CHECK(misses(sheet.field("spin").read(), {5}, 1e-4) == 0);
  // At the middle particle, whose neighbours are symmetric.
  const std::vector<double> bends = by_id(sheet, "bend");
  CHECK(misses({&bends[4UL * 84], &bends[4UL * 85]}, {2, 3, 3, 0}, 1e-3) == 0);
  CHECK(misses(simulation.group("row").field("along").read(), {2, 0}, 1e-4) == 0);
  CHECK(misses(simulation.group("row").field("whole").read(), {2, 1}, 1e-4) == 0);
}

TEST_CASE("nearest looks across a period, past the particle itself, and into empty groups", "[nearest]") {
  LoggedScene scene;
  scene.folder.write("few.csv", "x,y\n0.05,0\n0.95,0\n0.5,0.3\n0.5,0.3\n");
  Simulation simulation = scene.load(R"(
dimensions: 2
spacing: 0.1
periodic: {x: [0, 1]}
groups:
  few: {kind: points, fill: [points: {file: few.csv}]}
  many: {kind: points, fill: [box: {min: [0, 0], max: [0.4, 1]}]}
  none: {kind: points, fill: []}
stages:
  - z_index: {}
  - nearest: {in: few, k: 2, id: nearest_id, distance: nearest_distance}
  - nearest: {groups: few, in: none, k: 2, id: no_id, distance: no_distance}
  - vtk: {}
)");
  simulation.run();
  // VTK's own reader takes the frame, infinities and all.
  const std::string frame = (scene.folder / "out/few/few_000000.vtp").string();
  CHECK_NOTHROW(LoggedScene().load(
      "dimensions: 2\ngroups: {g: {kind: points, fill: [points: {file: " + frame + ", fields: no_id}]}}"));
  check_nearest_fields(simulation, "few", "few");
  check_nearest_fields(simulation, "many", "few");
  CHECK(simulation.group("few").field("no_id").read() == std::vector<double>(8, -1));
  CHECK(simulation.group("few").field("no_distance").read() == std::vector<double>(8, INFINITY));
}

TEST_CASE("the stages of the toolkit refuse what they cannot do", "[gradient][nearest][grid]") {
  const std::string grid = "grid: {min: [0, 0], max: [1, 1], ";
  const std::vector<std::pair<std::string, std::string>> faults{
      {"gradient: {of: heigt, radius: 1}", "did you mean 'height'"},
      {"gradient: {of: height}", "needs a 'radius'"},
      {"gradient: {of: height, into: height, radius: 1}", "give it another name"},
      {"gradient: {of: height, into: position, radius: 1}", "a new name"},
      {"gradient: {of: position, into: m, radius: 1}, gradient: {of: m, radius: 1}",
       "not one number or vector"},
      {"nearest: {in: g}", "'id' or 'distance'"},
      {"nearest: {in: h, id: a}", "no group 'h'"},
      {"nearest: {in: g, id: id}", "cannot be replaced"},
      {grid + "fields: [heigt]}", "did you mean 'height'"},
      {grid + "spacing: 1e-6}", "1e+12 nodes"},
      {grid + "name: g}, vtk: {}", "g.pvd"},
      {"grid: {min: [0, 1], max: [1, 0]}", "along y"}};
  for (const auto& [stages, message] : faults) {
    CHECK_THROWS_WITH(LoggedScene().load("dimensions: 2\nspacing: 0.5\ngroups:\n  g: {kind: points, fill: "
                                         "[box: {min: [0, 0], max: [1, 1]}], "
                                         "initial: {height: x}}\nstages: [" +
                                         stages + "]"),
                      says(message));
  }
}
