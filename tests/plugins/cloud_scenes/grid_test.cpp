#include <vtkCallbackCommand.h>
#include <vtkDataArray.h>
#include <vtkImageData.h>
#include <vtkPointData.h>
#include <vtkXMLImageDataReader.h>

#include <algorithm>

#include "support/logged_scene.hpp"

using namespace sphagnum;

namespace {

/// A frame as VTK's own reader sees it.
class GridFrame {
 public:
  explicit GridFrame(const std::filesystem::path& path) {
    reader_->SetFileName(path.c_str());
    bool has_failed = false;
    const vtkNew<vtkCallbackCommand> observer;
    observer->SetClientData(&has_failed);
    observer->SetCallback(
        [](vtkObject*, unsigned long, void* flag, void*) { *static_cast<bool*>(flag) = true; });
    reader_->AddObserver(vtkCommand::ErrorEvent, observer);
    reader_->Update();
    reader_->RemoveObserver(observer);
    CHECK(!has_failed);
  }

  vtkIdType size() const { return reader_->GetOutput()->GetNumberOfPoints(); }
  Vector place(vtkIdType node) const {
    Vector result{};
    reader_->GetOutput()->GetPoint(node, result.data());
    return result;
  }
  std::vector<double> row(const char* name, vtkIdType node) const {
    vtkDataArray* array = reader_->GetOutput()->GetPointData()->GetArray(name);
    if (array == nullptr) FAIL("there is no array " << name);
    std::vector<double> values(static_cast<std::size_t>(array->GetNumberOfComponents()));
    array->GetTuple(node, values.data());
    return values;
  }

 private:
  vtkNew<vtkXMLImageDataReader> reader_;
};

}  // namespace

TEST_CASE("a grid is exact for linear fields, marks empty space, and lands on its times", "[grid]") {
  LoggedScene scene;
  Simulation simulation = scene.load(R"(
dimensions: 3
spacing: 0.1
end_time: 0.5
groups:
  left:
    kind: points
    fill: [box: {min: [0, 0, 0], max: [0.5, 1, 0.5]}]
    initial: &fields {heat: 3 * x - 2 * y + z, wind: [y, 2 * z, 5], velocity: [0, 0, 0.4]}
  right: {kind: points, fill: [box: {min: [0.5, 0, 0], max: [1, 1, 0.5]}], initial: *fields}
stages:
  - integrate: {time_step: 0.2}
  - grid: {name: volume, min: [0, 0, 0], max: [1, 1, 1.2], fields: [wind], gradients: [heat, wind], every: 0.25}
)");
  simulation.run();
  CHECK(std::ranges::is_sorted(simulation.group("left").id().read()));
  CHECK_THAT(read_file(scene.folder / "out/volume.pvd"),
             says(R"(timestep="0.25" file="volume/volume_000001.vti")"));
  const GridFrame frame(scene.folder / "out/volume/volume_000001.vti");
  REQUIRE(frame.size() == 11L * 11 * 13);
  std::size_t wrong = 0;
  for (vtkIdType node = 0; node < frame.size(); ++node) {
    auto [x, y, z] = frame.place(node);
    z -= 0.4 * 0.25;
    if (frame.row("particle_count", node)[0] == 0) {
      wrong += (z < -0.01 || z > 0.51) && std::isnan(frame.row("heat", node)[0]) &&
                       std::isnan(frame.row("wind_gradient", node)[8])
                   ? 0
                   : 1;
    } else {
      wrong += z < 0.65 ? 0 : 1;
      wrong += misses(frame.row("heat", node), {3 * x - 2 * y + z}, 1e-4) +
               misses(frame.row("wind", node), {y, 2 * z, 5}, 1e-4);
      wrong += misses(frame.row("heat_gradient", node), {3, -2, 1}, 1e-3);
      wrong += misses(frame.row("wind_gradient", node), {0, 1, 0, 0, 0, 2, 0, 0, 0}, 1e-3);
    }
  }
  CHECK(wrong == 0);
}

TEST_CASE("the survey in map coordinates gives the plane that it was taken from", "[grid][manual]") {
  LoggedScene scene;
  Simulation simulation = scene.load_file(project_file("examples/toolkit/survey.yaml"));
  simulation.run();
  CHECK(misses(simulation.group("ground").field("slope").read(), {0.1, -0.25}, 1e-5) == 0);
  CHECK(by_id(simulation.group("ground"), "fellow") == std::vector<double>{1, 4, 1, 0, 1, 4});
  const GridFrame frame(scene.folder / "out/map/map_000000.vti");
  REQUIRE(frame.size() == 11L * 6);
  for (vtkIdType node = 0; node < frame.size(); ++node) {
    const auto [x, y, z] = frame.place(node);
    CHECK(misses(frame.row("height", node), {240 + 0.1 * (x - 665100) - 0.25 * (y - 5648300)}, 1e-4) == 0);
    CHECK(misses(frame.row("height_gradient", node), {0.1, -0.25, 0}, 1e-5) == 0);
  }
}

TEST_CASE("a large grid repeats a periodic scene, and one over no particles is all marks", "[grid]") {
  LoggedScene scene;
  scene
      .load(R"(
dimensions: 2
spacing: 0.1
periodic: {x: [0, 1]}
groups:
  strip: {kind: points, fill: [box: {min: [0, 0], max: [1, 0.3]}], initial: {wave: sin(2 * pi * x)}}
  none: {kind: points, fill: [], initial: {wave: 1}}
stages:
  - grid: {name: large, groups: strip, min: [-1, -2], max: [1, 0.2], spacing: 0.0025, radius: 0.15}
  - grid: {name: empty, groups: none, min: [0, 0], max: [1, 0], gradients: true}
)")
      .run();
  const GridFrame large(scene.folder / "out/large/large_000000.vti");
  REQUIRE(large.size() == 801L * 881);
  // The last row lies in the second batch of nodes. The fit flattens a crest by about (k r)^2 / 12.
  for (vtkIdType node = large.size() - 801; node < large.size(); node += 20)
    CHECK(large.row("wave", node)[0] == Approx(std::sin(6.2831853 * large.place(node)[0])).margin(0.09));
  const GridFrame empty(scene.folder / "out/empty/empty_000000.vti");
  CHECK(empty.size() == 11);
  CHECK(std::isnan(empty.row("wave_gradient", 5)[0]));
}
