// What the shape `mesh` fills, against volumes and distances that are known exactly.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "models.hpp"

namespace {

/// The lattice points of spacing 0.1 within 2 of zero that pass a test.
std::size_t lattice_count(const std::function<bool(double, double, double)>& is_inside) {
  std::size_t count = 0;
  for (int k = 0; k < 64000; ++k) {
    const auto place = [](int row) { return (row % 40 - 19.5) * 0.1; };
    count += is_inside(place(k), place(k / 40), place(k / 1600)) ? 1 : 0;
  }
  return count;
}

}  // namespace

TEST_CASE("A cube holds as many particles at every offset, though they lie on its faces, edges and corners") {
  MeshScene scene;
  for (const char* offset : {"[0, 0, 0]", "[0.05, 0.05, 0.05]", "[-0.35, 0.05, 0]", "[0.031, 7.15, -3.05]"})
    CHECK(scene.fill(cuboid({}, {1, 1, 1}), fmt::format("translate: {}", offset)).size() == 1000);
  // The rays of the inside test start a little off the lattice. These pass through the vertices and edges.
  const Faces pyramids = sheet(4, 2, [](double u, double v) {
    const double ring = v == 0.5 ? 0.5 : 0;
    return Vector{v * 1.1, ring * std::round(std::cos(2 * std::numbers::pi * u)),
                  ring * std::round(std::sin(2 * std::numbers::pi * u))};
  });
  const std::vector<Vector> points =
      scene.fill(pyramids, "translate: [0, 0.05 + 0.1 * 0.00089, 0.05 + 0.1 * 0.0031]");
  // Each cross-section is a diamond of points. Of the middle one, 20 lie on the surface.
  CHECK(std::ranges::count_if(points, [](const Vector& point) {
          return std::abs(point[1] - 0.05) + std::abs(point[2] - 0.05) < 0.45;
        }) == 2 * (1 + 5 + 13 + 25 + 41) + 41);
  for (const Vector& point : points)
    CHECK(std::abs(point[0] - 0.55) / 1.1 + std::abs(point[1] - 0.05) + std::abs(point[2] - 0.05) < 0.501);
}

TEST_CASE("Bodies unite where they touch or overlap, and one within another is a cavity") {
  MeshScene scene;
  const Faces cube = cuboid({}, {1, 1, 1});
  const Faces cavity = cuboid({0.2, 0.2, 0.2}, {0.8, 0.8, 0.8});
  const std::vector<std::pair<Faces, std::size_t>> cases{
      {cube + cuboid({2, 0, 0}, {3, 1, 1}), 2000},
      {cube + cuboid({1, 0, 0}, {2, 1, 1}), 2000},
      {cube + cuboid({1, 1, 0}, {2, 2, 1}), 2000},
      {cube + cuboid({0.5, 0.5, 0.5}, {1.5, 1.5, 1.5}), 1875},
      {cube + cuboid({}, {2, 0.5, 1}), 1500},
      {cube + cube, 1000},
      {cube + Faces{cube[0]}, 1000},
      {cube + cavity, 1000 - 216},
      {cavity + cube + cuboid({0.4, 0.4, 0.4}, {0.6, 0.6, 0.6}), 1000 - 216 + 8}};
  for (std::size_t k = 0; k < cases.size(); ++k) {
    CAPTURE(k);
    CHECK(scene.fill(cases[k].first).size() == cases[k].second);
  }
  CHECK(scene.fill(rewound(cube + cavity, 3)) == scene.fill(cube + cavity));
}

TEST_CASE("A mesh is scaled, turned in the order written, and moved") {
  MeshScene scene;
  const Faces brick = cuboid({}, {100, 200, 300});
  const auto extent = [&](const std::string& rotate) {
    const std::vector<Vector> points =
        scene.fill(brick, "scale: 0.01, translate: [10, 0, 0], rotate: " + rotate);
    CHECK(points.size() == 6000);
    return fmt::format("{:.2f} to {:.2f}", fmt::join(points.front(), " "), fmt::join(points.back(), " "));
  };
  CHECK(extent("{x: pi / 2, z: pi / 2}") == "10.05 0.05 0.05 to 12.95 0.95 1.95");
  CHECK(extent("{z: pi / 2, x: pi / 2}") == "8.05 -2.95 0.05 to 9.95 -0.05 0.95");
  CHECK(extent("{axis: [1, 1, 1], angle: 2 * pi / 3}") == "10.05 0.05 0.05 to 12.95 0.95 1.95");
}

TEST_CASE("A wrong unit is refused with the size and the count") {
  MeshScene scene;
  scene.head = "dimensions: 3\nspacing: 0.05";
  CHECK(static_cast<double>(scene.fill(ball(500), "scale: 0.001").size()) == Approx(4189).epsilon(0.03));
  CHECK_THROWS_WITH(scene.fill(ball(500)),
                    says("1000 x 1000 x 1000 m") && says("4.1") && says("e+12 particles"));
  CHECK_THROWS_WITH(scene.fill(ball(500), "shell: outside"), says("e+09 particles"));
  CHECK_THROWS_WITH(scene.fill(ball(0.5), "scale: 0.001"), says("0.001 x 0.001 x 0.001 m"));
  CHECK_THROWS_WITH(scene.fill(cuboid({}, {1, 1, 0.01})), says("0 particles") && says("'shell'"));
}

TEST_CASE("An open surface is refused with the place of a hole, unless it is a shell with a side") {
  MeshScene scene;
  Faces basin = cuboid({}, {1, 1, 1});
  basin.pop_back();
  CHECK_THROWS_WITH(scene.fill(basin), says("4 open edges") && says(", 1)") && says("shell"));
  CHECK(scene.fill(basin, "shell: inside, layers: 2").size() == 1000 - 6 * 6 * 8);
  const std::size_t outside = lattice_count([](double x, double y, double z) {
    const auto gap = [](double place) { return std::max({-place, place - 1, 0.0}); };
    const double distance = std::hypot(gap(x), gap(y), gap(z));
    return z < 1 && distance > 0 && distance < 0.3;
  });
  CHECK(scene.fill(basin, "shell: outside").size() == outside);
  CHECK(scene.fill(basin, "shell: -z").size() == outside);
  CHECK(scene.fill(cuboid({}, {1, 1, 1}), "shell: inside").size() == 1000 - 64);
  CHECK_THROWS_WITH(scene.fill({basin[4]}, "shell: outside"), says("is flat"));
  CHECK_THROWS_WITH(scene.fill(tube(0.5, 1), "shell: -z"), says("no side"));
}

TEST_CASE("A pipe's shell starts at its surface, ends at its rim, and ignores the winding") {
  MeshScene scene;
  const std::vector<Vector> wall = scene.fill(tube(0.5, 1), "shell: outside");
  CHECK(wall.size() == lattice_count([](double x, double y, double z) {
          return x > 0 && x < 1 && std::hypot(y, z) > 0.5 && std::hypot(y, z) < 0.8;
        }));
  for (const std::size_t stride : {1, 3})
    CHECK(scene.fill(rewound(tube(0.5, 1), stride), "shell: outside") == wall);
  const std::size_t round = scene.fill(ball(0.5), "shell: outside").size();
  CHECK(round == lattice_count([](double x, double y, double z) {
          return std::hypot(x, y, z) > 0.5 && std::hypot(x, y, z) < 0.8;
        }));
}

TEST_CASE("A terrain's shell lies below all of it, and joins across a periodic direction") {
  MeshScene scene;
  scene.head += "\nperiodic: {x: [0, 1]}";
  const auto height = [](double x) { return 0.1 * std::sin(2 * std::numbers::pi * x); };
  const std::vector<Vector> ground =
      scene.fill(sheet(50, 3, [&](double u, double v) { return Vector{u, v, height(u)}; }), "shell: -z");
  CHECK(scene.warnings.empty());
  std::size_t shallow = 0;
  for (const auto& [x, y, z] : ground) {
    CHECK((z < height(x) && z > height(x) - 0.37 && y > 0 && y < 1));
    shallow += z > height(x) - 0.3 ? 1 : 0;
  }
  CHECK(shallow == 300);
}

TEST_CASE("A 2-D scene takes a mesh's section, or a flat mesh itself") {
  MeshScene scene;
  scene.head = "dimensions: 2\nspacing: 0.1";
  for (const double bottom : {-1.0, -0.5, 0.0}) {
    const Faces prism = cuboid({0, 0, bottom}, {1, 2, bottom + 1});
    CHECK(scene.fill(prism, "translate: [0.05, 0.05]").size() == 200);
    CHECK(scene.fill(prism, "shell: inside, layers: 1").size() == 200 - 8 * 18);
  }
  CHECK(scene.fill(sheet(3, 3, [](double u, double v) { return Vector{u, v, 0}; })).size() == 100);
  CHECK(scene.fill(cuboid({0, 0, -1}, {1, 1, 1}) + cuboid({0.2, 0.2, -2}, {0.8, 0.8, 2})).size() == 100 - 36);
  CHECK(static_cast<double>(scene.fill(ball(5), "section: 3").size()) ==
        Approx(1600 * std::numbers::pi).epsilon(0.01));
  CHECK(scene.fill(tube(0.5, 1), "shell: outside").size() == 60);
  CHECK_THROWS_WITH(scene.fill(tube(0.5, 1)), says("4 open ends"));
  CHECK_THROWS_WITH(scene.fill(cuboid({0, 0, 1}, {1, 1, 2})), says("z = 1 to 2") && says("'section'"));
}

TEST_CASE("A mesh cuts, and displaces fluid") {
  MeshScene scene;
  scene.folder.write("cube.obj", as_obj(cuboid({}, {0.6, 0.6, 0.6})));
  const sphagnum::Simulation simulation = scene.load(R"(dimensions: 3
spacing: 0.1
groups:
  water: {kind: fluid, density: 1000, fill: [box: {min: [0, 0, 0], max: [2, 1, 1]}], cut: [mesh: {file: cube.obj}]}
  block: {kind: wall, fill: [mesh: {file: cube.obj, translate: [1, 0.2, 0.2]}]}
)");
  CHECK(simulation.group("water").size() == 2000 - 2 * 216);
}

TEST_CASE("Water that collapses in a mesh pipe stays in it") {
  MeshScene scene;
  scene.folder.write("pipe.obj", as_obj(rewound(tube(0.1, 0.16), 3)));
  sphagnum::Simulation simulation = scene.load(R"(dimensions: 3
spacing: 0.02
gravity: [0, 0, -9.81]
periodic: {x: [0, 0.16]}
end_time: 0.4
groups:
  water:
    kind: fluid
    density: 1000
    fill: [cylinder: {from: 0, to: [0.16, 0, 0], radius: 0.1}]
    cut: [box: {min: [0, 0, -1], max: [1, 1, 1]}]
  pipe: {kind: wall, fill: [mesh: {file: pipe.obj, shell: outside}]}
stages: [wcsph: {sound_speed: 20}, artificial_viscosity: {alpha: 0.05}, density_diffusion]
)");
  double farthest = 0;
  double front = 0;
  while (simulation.step()) {
    for (const auto& [x, y, z] : simulation.group("water").position().read_vectors()) {
      farthest = std::max(farthest, std::hypot(y, z));
      front = std::max(front, y);
    }
  }
  CHECK(scene.warnings.empty());
  CHECK(front > 0.08);
  CHECK(farthest < 0.1 + 0.01);
}
