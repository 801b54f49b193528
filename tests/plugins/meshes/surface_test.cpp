// The free surface and the surfaces of solids, as VTK reads them back.
#include <vtkCell.h>
#include <vtkPolyData.h>
#include <vtkXMLPolyDataReader.h>

#include "models.hpp"
#include "support/numbers.hpp"

namespace {

struct ReadSurface {
  explicit ReadSurface(const std::filesystem::path& path) {
    REQUIRE(std::filesystem::exists(path));
    const vtkNew<vtkXMLPolyDataReader> reader;
    reader->SetFileName(path.c_str());
    reader->Update();
    vtkPolyData& data = *reader->GetOutput();
    points.resize(static_cast<std::size_t>(data.GetNumberOfPoints()));
    for (vtkIdType k = 0; Vector& point : points) data.GetPoint(k++, point.data());
    for (vtkIdType k = 0; k < data.GetNumberOfCells(); ++k) {
      vtkCell& cell = *data.GetCell(k);
      const auto side = [&](int corner, std::size_t axis) {
        return points[static_cast<std::size_t>(cell.GetPointId(corner))].at(axis % 3) -
               points[static_cast<std::size_t>(cell.GetPointId(0))].at(axis % 3);
      };
      if (cell.GetNumberOfPoints() == 2) {
        size += std::hypot(side(1, 0), side(1, 1));
        continue;
      }
      Vector area{};
      for (std::size_t axis = 0; axis < 3; ++axis)
        area.at(axis) = (side(1, axis + 1) * side(2, axis + 2) - side(1, axis + 2) * side(2, axis + 1)) / 2;
      size += std::hypot(area[0], area[1], area[2]);
      volume +=
          area[2] * (points[static_cast<std::size_t>(cell.GetPointId(0))][2] + (side(1, 2) + side(2, 2)) / 3);
    }
  }

  std::vector<Vector> points;
  /// Its area, or length.
  double size = 0;
  /// Below it; positive if its normals point outwards.
  double volume = 0;
};

ReadSurface free_surface_of(const std::string& text) {
  LoggedScene scene;
  scene.load("spacing: 0.02\n" + text).run();
  return ReadSurface(scene.folder / "out/surface/surface_000000.vtp");
}

}  // namespace

TEST_CASE("The free surface of still water is its level, from wall to wall") {
  const std::string groups = R"(
groups:
  water: {kind: fluid, density: 1000, fill: [box: {min: [5e5, 0, 0], max: [5e5 + 0.4, 0.3, 0.2]}]}
  tank: {kind: wall, fill: [tank: {min: [5e5, 0, SLIT], max: [5e5 + 0.4, 0.3, 0.3 + SLIT]}]}
dimensions: 3
)";
  for (const std::string more : {"parameters: {SLIT: 0}", "parameters: {SLIT: -0.016}",
                                 "parameters: {SLIT: 0}\nperiodic: {y: [0, 0.3]}"}) {
    CAPTURE(more);
    const ReadSurface surface = free_surface_of(groups + more + "\nstages: [surface]");
    CHECK(surface.size == Approx(0.4 * 0.3).epsilon(0.03));
    for (const Vector& point : surface.points) REQUIRE(point[2] == Approx(0.2).margin(0.004));
  }
  const ReadSurface closed =
      free_surface_of(groups + "parameters: {SLIT: 0}\nstages: [surface: {closed: true}]");
  CHECK(closed.volume == Approx(0.4 * 0.3 * 0.2).epsilon(0.03));

  const ReadSurface line = free_surface_of(R"(dimensions: 2
groups:
  water: {kind: fluid, density: 1000, fill: [box: {min: [0, 0], max: [1, 0.2]}]}
  tank: {kind: wall, fill: [tank: {min: [0, 0], max: [1, 0.3]}, sphere: {center: [0.5, 0.07], radius: 0.05}]}
stages: [surface])");
  CHECK(line.size == Approx(1).epsilon(0.01));
  for (const Vector& point : line.points) REQUIRE(point[1] == Approx(0.2).margin(0.002));
}

TEST_CASE("A drop is round, far spray shows, and no fluid gives an empty surface") {
  const auto of = [](const std::string& shapes, const std::string& keys = "") {
    return free_surface_of(
        fmt::format("dimensions: 3\ngroups: {{water: {{kind: fluid, density: 1000, fill: [{}]}}}}\nstages: "
                    "[surface: {{{}}}]",
                    shapes, keys));
  };
  const std::string drop = "sphere: {center: 0, radius: 0.2}";
  for (const char* keys : {"", "cell: 0.01"}) {
    const ReadSurface round = of(drop, keys);
    CHECK(round.volume == Approx(4 * std::numbers::pi * 0.008 / 3).epsilon(0.03));
    CHECK(round.size == Approx(4 * std::numbers::pi * 0.04).epsilon(0.03));
  }
  const ReadSurface spray =
      of(drop + ", box: {min: [900.007, 900.003, 900], max: [900.027, 900.023, 900.02]}");
  CHECK(std::ranges::count_if(spray.points, [](const Vector& point) { return point[0] > 899; }) >= 6);
  CHECK(of("").points.empty());
}

TEST_CASE("A mesh wall is written where it is in each frame, and a still one once") {
  LoggedScene scene;
  scene.folder.write("cube.obj", as_obj(cuboid({}, {0.4, 0.4, 0.4})));
  scene
      .load(R"(dimensions: 3
spacing: 0.1
end_time: 1
groups:
  dust: {kind: points, fill: [box: {min: [5, 0, 0], max: [5.2, 0.2, 0.2]}]}
  still: {kind: wall, fill: [mesh: {file: cube.obj, translate: [0, 0, 3]}]}
  paddle:
    kind: wall
    fill: [mesh: {file: cube.obj}]
    motion: {translation: [0, 0, t], rotation: {center: 0, axis: [0, 0, 1], angle: pi * t}}
stages: [integrate: {time_step: 0.3, groups: dust}, vtk: {every: 0.5}, surface: {groups: dust, every: 0.37}]
)")
      .run();
  const ReadSurface paddle(scene.folder / "out/paddle_surface/paddle_surface_000001.vtp");
  REQUIRE(paddle.points.size() == 8);
  CHECK(paddle.size == Approx(6 * 0.16));
  for (const auto& [x, y, z] : paddle.points)
    CHECK(largest_difference({std::abs(x + 0.2), std::abs(y - 0.2), std::abs(z - 0.7)}, {0.2, 0.2, 0.2}) <
          1e-6);
  CHECK_THAT(sphagnum::read_file(scene.folder / "out/still_surface.pvd"),
             says(R"(timestep="1" file="still_surface/still_surface_000000.vtp")"));
  CHECK_THAT(sphagnum::read_file(scene.folder / "out/surface.pvd"), says("\"0.37\"") && says("\"0.74\""));
}

TEST_CASE("The mesh of an elastic column is written as its weight has shortened it") {
  LoggedScene scene;
  scene.folder.write("column.obj", as_obj(cuboid({0, 0, -0.02}, {0.04, 0.04, 0.2})));
  scene
      .load(R"(dimensions: 3
spacing: 0.01
gravity: [0, 0, -10]
end_time: 0.05
groups:
  column:
    kind: elastic
    density: 1000
    youngs_modulus: 1e6
    poisson_ratio: 0
    damping: 500
    fill: [mesh: {file: column.obj}]
    clamp: [box: {min: [-1, -1, -1], max: [1, 1, 0]}]
stages: [vtk: {every: 0.05}]
)")
      .run();
  const ReadSurface column(scene.folder / "out/column_surface/column_surface_000001.vtp");
  REQUIRE(column.points.size() == 8);
  const double shortening = 1000 * 10 * 0.2 * 0.2 / (2 * 1e6);
  for (const Vector& point : column.points)
    CHECK(point[2] == Approx(point[2] > 0 ? 0.2 - shortening : -0.02).margin(0.03 * shortening));
}
