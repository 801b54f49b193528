// What a run writes, read back by VTK's own readers.
#include <fmt/format.h>
#include <vtkOutputWindow.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkStringOutputWindow.h>
#include <vtkXMLDataElement.h>
#include <vtkXMLPolyDataReader.h>
#include <vtkXMLUtilities.h>

#include <sphagnum/support/vtk_reader.hpp>
#include "support/numbers.hpp"
#include "support/scenes.hpp"

using namespace sphagnum;
namespace fs = std::filesystem;

namespace {

struct Listing {
  Numbers times;
  std::vector<fs::path> files;
};

Listing read_listing(const fs::path& path) {
  const auto root = vtk::TakeSmartPointer(vtkXMLUtilities::ReadElementFromFile(path.c_str()));
  REQUIRE(root.Get() != nullptr);
  vtkXMLDataElement* collection = root->FindNestedElementWithName("Collection");
  Listing listing;
  for (int k = 0; k < collection->GetNumberOfNestedElements(); ++k) {
    listing.times.push_back(std::stod(collection->GetNestedElement(k)->GetAttribute("timestep")));
    listing.files.push_back(path.parent_path() / collection->GetNestedElement(k)->GetAttribute("file"));
  }
  return listing;
}

/// The arrays by name, with the points as `position`. VTK must have nothing to complain of.
std::map<std::string, Numbers> read_particles(const fs::path& path) {
  const vtkNew<vtkStringOutputWindow> complaints;
  vtkOutputWindow::SetInstance(complaints);
  const vtkNew<vtkXMLPolyDataReader> reader;
  reader->SetFileName(path.c_str());
  reader->Update();
  vtkOutputWindow::SetInstance(nullptr);
  REQUIRE(complaints->GetOutput().empty());
  vtkPolyData* data = reader->GetOutput();
  REQUIRE(data->GetNumberOfVerts() == data->GetNumberOfPoints());
  const auto values_of = [](vtkDataArray* array) {
    Numbers values(static_cast<std::size_t>(array->GetNumberOfValues()));
    for (vtkIdType k = 0; k < array->GetNumberOfTuples(); ++k)
      array->GetTuple(k, values.data() + k * array->GetNumberOfComponents());
    return values;
  };
  std::map<std::string, Numbers> arrays{{"position", values_of(data->GetPoints()->GetData())}};
  for (int k = 0; k < data->GetPointData()->GetNumberOfArrays(); ++k)
    arrays[data->GetPointData()->GetArrayName(k)] = values_of(data->GetPointData()->GetArray(k));
  return arrays;
}

/// A field as ParaView wants it: vectors and matrices have three dimensions.
Numbers padded(const Group& group, const std::string& name) {
  const Field& field = group.field(name);
  Numbers values = field.read();
  if (group.dimensions() == 3 || field.components() == 1) return values;
  Numbers wide;
  for (std::size_t k = 0; k < values.size(); k += 2) {
    wide.insert(wide.end(), {values[k], values[k + 1], 0});
    if (field.components() == 4 && k % 4 == 2) wide.insert(wide.end(), {0, 0, 0});
  }
  return wide;
}

Simulation writing_to(const TemporaryFolder& folder, const std::string& scene,
                      const std::vector<std::string>& terms = {}) {
  return load_scene(scene, terms, CodeForm::automatic, {.output_folder = folder.path()});
}

/// Two points that drift, beside a wall.
std::string drifting(const std::string& times, const std::string& outputs) {
  return times + R"(
dimensions: 2
spacing: 1
gravity: [0, 0]
groups:
  dust: {kind: points, density: 2, fill: [box: {min: [0, 0], max: [2, 1]}], initial: {velocity: [x, 1]}}
  "wall & co": {kind: wall, density: 1, fill: [box: {min: [0, -2], max: [2, -1]}]}
stages: [integrate: {time_step: 0.03, groups: dust}, )" +
         outputs + "]";
}

}  // namespace

TEST_CASE("Every type of field reads back exactly, as the last array of a file of any size") {
  const std::string keys = GENERATE("dimensions: 2\nprecision: double", "dimensions: 3\nprecision: single");
  const std::string type = GENERATE("integer", "real", "vector", "matrix");
  const TemporaryFolder folder;
  Simulation simulation = writing_to(
      folder,
      keys + "\ngroups: {n0: {kind: points}, n1: {kind: points}, n3: {kind: points}, n1001: {kind: points}}" +
          "\nstages: [own, vtk]",
      {"name: own\nfields: {same: {type: vector}, last: {type: " + type + "}}"});
  std::mt19937 random(1);
  for (Group* group : simulation.groups()) {
    group->append(std::stoul(group->name().substr(1)));
    group->field("same").fill(Numbers(simulation.world().axes(), 0.1));
    for (Field* field : {&group->position(), &group->field("last")}) {
      Numbers values = random_numbers(random, field->read().size(), -1e9, 1e9);
      for (double& value : values) value /= 3;
      field->write(values);
    }
  }
  simulation.run();
  for (const Group* group : simulation.groups()) {
    CAPTURE(keys, type, group->name());
    const Listing listing = read_listing(folder / (group->name() + ".pvd"));
    REQUIRE(listing.times == Numbers{0});
    const auto arrays = read_particles(listing.files[0]);
    REQUIRE(arrays.size() == 4);
    for (const auto& [name, values] : arrays) CHECK(values == padded(*group, name));
  }
}

TEST_CASE("A frame of any size is inline base64, unless its stage asks for raw data") {
  for (const bool is_raw : {false, true}) {
    const TemporaryFolder folder;
    Simulation simulation = writing_to(folder, fmt::format(R"(
dimensions: 3
spacing: 1
groups:
  water: {{kind: fluid, density: 1000, fill: [box: {{min: 0, max: [60, 60, 60]}}], initial: {{velocity: [x, y, z]}}}}
  drop: {{kind: fluid, density: 1000, fill: [box: {{min: [-4, -4, -4], max: [-2, -2, -2]}}]}}
stages: [vtk: {{groups: water, {0}}}, grid: {{groups: drop, min: [-4, -4, -4], max: [-2, -2, -2], {0}}}, surface: {{groups: drop, {0}}}]
)",
                                                           is_raw ? "encoding: raw" : ""));
    simulation.run();
    for (const char* series : {"water.pvd", "grid.pvd", "surface.pvd"})
      CHECK((read_file(read_listing(folder / series).files.at(0)).find("<AppendedData") !=
             std::string::npos) == is_raw);
    const fs::path frame = read_listing(folder / "water.pvd").files.at(0);
    // Position, velocity, acceleration, and seven single values: id, mass, density and so on.
    CHECK(fs::file_size(frame) == Approx(216'000 * 64 * (is_raw ? 1 : 4.0 / 3)).epsilon(0.001));
    if (is_raw) continue;
    const bool is_exact =
        read_particles(frame).at("velocity") == simulation.group("water").field("velocity").read();
    CHECK(is_exact);
  }
}

TEST_CASE("A VTK that cannot read appended data is blamed, and not the file") {
  const std::string file = R"(<VTKFile><AppendedData encoding="raw">_0123456789</AppendedData></VTKFile>)";
  const auto explanation = [](const std::string& error, const std::string& text) {
    return appended_data_fault("Error parsing XML in stream at line 1, column 0, byte index " + error, text)
        .value_or("");
  };
  // What ParaView 5.11 says with a current expat, of encoded and of raw appended data.
  for (const char* error : {"52: junk after document element", "52: not well-formed (invalid token)"}) {
    CHECK_THAT(explanation(error, file), says("expat") && says("not to blame"));
    CHECK(explanation(error, "<VTKFile></VTKFile>").empty());
  }
  CHECK(explanation("5: not well-formed (invalid token)", file).empty());
  CHECK(explanation("42: mismatched tag", file).empty());
}

TEST_CASE("Every file can be named after a group with the longest name") {
  const TemporaryFolder folder;
  const std::string name(200, 'g');
  const fs::path mesh = folder.write("wedge.obj", "v 0 0 0\nv 4 0 0\nv 0 4 0\nf 1 2 3\n");
  const std::string scene = fmt::format(R"(
dimensions: 2
spacing: 1
end_time: 1
groups:
  {0}: {{kind: wall, density: 1, fill: [mesh: {{file: '{1}'}}], motion: {{translation: [t, 0]}}}}
stages: [integrate: {{time_step: 0.5}}, vtk, totals: {{name: {0}, of: {0}}}, checkpoint: {{every: 0.5}}]
)",
                                        name, mesh.string());
  const TemporaryFolder out;
  writing_to(out, scene).run();
  CHECK(read_particles(read_listing(out / (name + ".pvd")).files.at(1)).at("position").at(0) == 1.5);
  CHECK(fs::exists(read_listing(out / (name + "_surface.pvd")).files.at(1)));
  CHECK(read_table(out / (name + ".csv")).at("time").back() == 1);
  CHECK(!fs::is_empty(out / "checkpoints"));
}

TEST_CASE("Frames land on the multiples of `every`, and a wall that never changes is stored once") {
  const TemporaryFolder folder;
  Simulation simulation = writing_to(folder, drifting("end_time: 0.45", "vtk: {every: 0.1}"));
  simulation.run();
  const Listing dust = read_listing(folder / "dust.pvd");
  REQUIRE(dust.times == Numbers{0, 0.1, 0.2, 0.3, 0.4, 0.45});
  CHECK(largest_difference(read_particles(dust.files[3])["position"], {0.65, 0.8, 0, 1.95, 0.8, 0}) < 1e-6);
  const Listing wall = read_listing(folder / "wall & co.pvd");
  CHECK(wall.times == dust.times);
  CHECK(std::ranges::count(wall.files, wall.files[0]) == 6);
  CHECK(std::distance(fs::directory_iterator(folder / "wall & co"), {}) == 1);
  CHECK(read_particles(wall.files[0])["id"] == Numbers{0, 1});
}

TEST_CASE("The times of frames follow `every`, also far from zero") {
  const auto times = [](const std::string& keys, const std::string& stage) {
    const TemporaryFolder folder;
    writing_to(folder, drifting(keys, stage)).run();
    return read_listing(folder / "dust.pvd").times;
  };
  CHECK(times("end_time: 0.1", "vtk") == Numbers{0, 0.1});
  CHECK(times("end_time: 0.1", "vtk: {every: step}") == Numbers{0, 0.03, 0.06, 0.09, 0.1});
  CHECK(times("end_time: 3 * 0.1", "vtk: {every: 0.1}") == Numbers{0, 0.1, 0.2, 3 * 0.1});
  CHECK(times("start_time: -0.15\nend_time: 0.1", "vtk: {every: 0.1}") == Numbers{-0.15, -0.1, 0, 0.1});
  CHECK(times("start_time: 8e6\nend_time: 8000000.3", "vtk: {every: 0.1}") ==
        Numbers{8e6, 8000000.1, 8000000.2, 8000000.3});
}

TEST_CASE("A plugin's fields follow their ids through sorts, losses and new particles, into the files") {
  const TemporaryFolder folder;
  Simulation simulation = writing_to(folder, R"(
dimensions: 2
spacing: 0.01
end_time: 3
domain: {min: [5e5, 5e6 - 1], max: [5e5 + 0.6, 5e6 + 1]}
groups:
  dust:
    kind: points
    fill: [box: {min: [5e5, 5e6], max: [5e5 + 0.5, 5e6 + 0.2]}]
    initial: {velocity: [0.1, 0]}
stages: [integrate: {time_step: 0.1}, marks, z_index: {cell: 0.03}, vtk: {every: 1}]
)",
                                     {R"(
name: marks
fields:
  number: {}
  arrow: {type: vector}
  table: {type: matrix}
  hidden: {scratch: true}
  shown: {scratch: true, output: true}
start: |
  i.number = i.id / 2
  i.arrow = vector(i.id, -i.id)
  i.table = outer(i.arrow, vector(1, 2))
before: |
  i.hidden = 1
  i.shown = 2
)"});
  Group& dust = simulation.group("dust");
  while (simulation.time() < 2) simulation.step();
  // New particles lie at the origin, which is in the domain, and have zeros.
  dust.append(5);
  simulation.run();
  CHECK(dust.lost == 400);
  const Listing listing = read_listing(folder / "dust.pvd");
  REQUIRE(listing.times == Numbers{0, 1, 2, 3});
  for (std::size_t frame = 0; frame < 4; ++frame) {
    auto arrays = read_particles(listing.files[frame]);
    const Numbers& ids = arrays["id"];
    CAPTURE(frame);
    CHECK(ids.size() == std::array<std::size_t, 4>{1000, 1000, 800, 605}[frame]);
    CHECK(!std::ranges::is_sorted(ids));
    CHECK(!arrays.contains("hidden"));
    CHECK(arrays["shown"] == Numbers(ids.size(), 2));
    std::map<std::string, Numbers> expected;
    double misplaced = 0;
    for (std::size_t k = 0; k < ids.size(); ++k) {
      const double id = ids[k] < 1000 ? ids[k] : 0;
      expected["number"].push_back(id / 2);
      expected["arrow"].insert(expected["arrow"].end(), {id, -id, 0});
      expected["table"].insert(expected["table"].end(), {id, 2 * id, 0, -id, -2 * id, 0, 0, 0, 0});
      if (ids[k] >= 1000) continue;
      const double x = 5e5 + 0.01 * (std::fmod(id, 50) + 0.5) + 0.1 * listing.times[frame];
      const double y = 5e6 + 0.01 * (std::floor(id / 50) + 0.5);
      misplaced += std::hypot(arrays["position"][3 * k] - x, arrays["position"][3 * k + 1] - y) > 1e-6;
    }
    CHECK(misplaced == 0);
    for (const auto& [name, values] : expected) CHECK(arrays[name] == values);
  }
}

TEST_CASE("`fields` and `groups` choose what is written, scratch included") {
  const TemporaryFolder folder;
  writing_to(folder, drifting("", "own: {groups: dust}, vtk: {groups: points, fields: [mass, spare]}"),
             {"name: own\nfields: {spare: {scratch: true}}"})
      .run();
  CHECK(read_particles(read_listing(folder / "dust.pvd").files.at(0)) ==
        std::map<std::string, Numbers>{
            {"id", {0, 1}}, {"mass", {2, 2}}, {"spare", {0, 0}}, {"position", {0.5, 0.5, 0, 1.5, 0.5, 0}}});
  CHECK(!fs::exists(folder / "wall & co.pvd"));
}

TEST_CASE("A frame that cannot be written fails the run") {
  const TemporaryFolder folder;
  Simulation simulation = writing_to(folder, drifting("end_time: 0.1", "vtk"));
  simulation.start();
  fs::create_directories(folder / "dust/dust_000001.vtp");
  CHECK_THROWS_WITH(simulation.run(), says("cannot write") && says("dust_000001.vtp"));
  CHECK(read_listing(folder / "dust.pvd").times == Numbers{0});
}

TEST_CASE("Totals are taken at the first step at or after each multiple, and change no step") {
  const TemporaryFolder folder;
  Simulation simulation =
      writing_to(folder, drifting("end_time: 0.2", "totals: {name: sums, of: dust, every: 0.07}"));
  simulation.run();
  CHECK(simulation.steps() == 7);
  auto table = read_table(folder / "sums.csv");
  CHECK(read_file(folder / "sums.csv").starts_with("time,count,mass,center_x,center_y,momentum_x,"));
  CHECK(largest_difference(table["time"], {0, 0.09, 0.15, 0.2}) < 1e-12);
  const std::map<std::string, double> last{
      {"count", 2},      {"mass", 4},       {"center_x", 1.2},       {"center_y", 0.7},
      {"momentum_x", 4}, {"momentum_y", 4}, {"min_x", 0.6},          {"max_x", 1.8},
      {"min_y", 0.7},    {"max_y", 0.7},    {"kinetic_energy", 4.5}, {"potential_energy", 0}};
  for (const auto& [name, value] : last) CHECK(table[name].back() == Approx(value));
}

TEST_CASE("Totals keep their precision for many particles far from zero, and allow none") {
  const TemporaryFolder folder;
  writing_to(folder, R"(
dimensions: 3
spacing: 0.02
gravity: [0, 0, -10]
groups:
  water:
    kind: fluid
    density: 1000
    fill: [box: {min: [5e5, 0, 100], max: [5e5 + 1, 1, 101]}]
    initial: {velocity: [0, 0, 2 * y]}
  none: {kind: fluid, density: 1000}
stages: [totals: {name: water, of: water}, totals: {name: none, of: none}]
)")
      .run();
  auto water = read_table(folder / "water.csv");
  CHECK(water["count"] == Numbers{125'000});
  CHECK(water["center_x"][0] - 5e5 == Approx(0.5).epsilon(1e-6));
  CHECK(water["max_x"][0] - 5e5 == Approx(0.99).epsilon(1e-6));
  CHECK(water["momentum_z"][0] == Approx(1000).epsilon(1e-6));
  CHECK(water["potential_energy"][0] == Approx(1'005'000).epsilon(1e-6));
  auto none = read_table(folder / "none.csv");
  CHECK(none["mass"] == Numbers{0});
  CHECK(std::isnan(none["center_x"].at(0)));
}

TEST_CASE("A host's decimal comma changes no file") {
  const TemporaryFolder locales;
  REQUIRE(shell(locales.path(), "localedef -i de_DE -f ISO-8859-1 ./comma").status == 0);
  setenv("LOCPATH", locales.path().c_str(), 1);
  const auto files_in = [](const std::locale& locale) {
    const TemporaryFolder folder;
    const std::locale before = std::locale::global(locale);
    // A new device, so that kernels are built in this locale too.
    CHECK_NOTHROW(Simulation(test_plugins(), Source{"scene.yaml", R"(
dimensions: 2
spacing: 0.025
gravity: [0, -9.81]
start_time: 1000.5
end_time: 1000.75
groups: {dust: {kind: points, fill: [box: {min: [0, 0], max: [1.5, 0.5]}]}}
stages: [integrate: {time_step: 0.125}, vtk, totals]
)"},
                             {.device = Device("cpu"), .output_folder = folder.path()})
                      .run());
    std::locale::global(before);
    std::map<std::string, std::string> files;
    for (const char* name : {"totals.csv", "dust.pvd", "dust/dust_000001.vtp"})
      files[name] = read_file(folder / name);
    CHECK_THAT(read_file(folder / "run.json"), says("\"time\": 1000.75,") && says("\"count\": 1200,"));
    return files;
  };
  const std::locale comma("comma");
  REQUIRE(std::use_facet<std::numpunct<char>>(comma).decimal_point() == ',');
  const auto with_comma = files_in(comma);
  unsetenv("LOCPATH");
  for (const auto& [name, bytes] : files_in(std::locale::classic())) {
    CAPTURE(name);
    const bool is_same = bytes == with_comma.at(name);
    CHECK(is_same);
  }
}
