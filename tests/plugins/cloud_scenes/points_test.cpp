#include <vtkFloatArray.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkUnstructuredGrid.h>
#include <vtkUnstructuredGridWriter.h>
#include <vtkXMLPolyDataWriter.h>
#include <vtkXMLUnstructuredGridWriter.h>

#include <bit>
#include <sphagnum/built_in.hpp>

#include "point_scene.hpp"

using namespace sphagnum;

namespace {

/// In map coordinates, where a float resolves y to 0.5.
const Numbers& map_points() {
  static const Numbers points{665187.522, 5648349.895, 241.767, 665180.366, 5648347.104, 243.992};
  return points;
}

/// The map points with `id` and `velocity`, as VTK's own writers save them.
std::string written_by_vtk(const std::string& extension) {
  const vtkNew<vtkPoints> points;
  points->SetDataTypeToDouble();
  const vtkNew<vtkFloatArray> velocity;
  velocity->SetName("velocity");
  velocity->SetNumberOfComponents(3);
  const vtkNew<vtkFloatArray> id;
  id->SetName("id");
  for (const std::size_t k : {0, 1}) {
    points->InsertNextPoint(&map_points()[3 * k]);
    velocity->InsertNextTuple3(1, 2, static_cast<double>(k));
    id->InsertNextValue(static_cast<float>(70 - k));
  }
  const vtkNew<vtkPolyData> surface;
  const vtkNew<vtkUnstructuredGrid> grid;
  for (vtkPointSet* data : std::initializer_list<vtkPointSet*>{surface, grid}) {
    data->SetPoints(points);
    data->GetPointData()->SetScalars(id);
    data->GetPointData()->AddArray(velocity);
  }
  const auto write = [](auto writer, vtkPointSet* data) {
    const TemporaryFolder folder;
    writer->SetFileName((folder / "file").c_str());
    writer->SetInputData(data);
    writer->Write();
    return read_file(folder / "file");
  };
  if (extension == "vtp") return write(vtkNew<vtkXMLPolyDataWriter>().Get(), surface);
  if (extension == "vtu") return write(vtkNew<vtkXMLUnstructuredGridWriter>().Get(), grid);
  const vtkNew<vtkUnstructuredGridWriter> legacy;
  legacy->SetFileTypeToBinary();
  return write(legacy.Get(), grid);
}

}  // namespace

TEST_CASE("a table gives the same points however it was saved", "[points]") {
  const std::string text =
      GENERATE(as<std::string>(), "x,y,z,density\n1.5,-2,3,1000.25\n4,5,0.5,998\n",
               "\xEF\xBB\xBFX,Y,Z,Density\r\n1.5,-2,3,1000.25\r\n4,5,0.5,998",
               "x,y,z,density\r1.5,-2,3,1000.25\r4,5,.5,998\r",
               "sep=;\nx;y;z;density\n1,5;-2;3;1.000,25\n;;;\n4;5;0,5;998\n\n",
               "Survey of x and y, 2024\n\n\"x\",\"y\",\"z\",\"density\"\n\"1,5\",\"-2\",\"3\",\"1 "
               "000,25\"\n4,5,\"0,5\",998\n",
               "x (m)\ty (m)\tz [m]\tdensity (kg/m3)\t\n1.5\t\xE2\x88\x92"
               "2\t+3\t1.00025E+03\t\n4\t5\t5e-1\t998\t\n",
               "# x y z density\n  1.5   -2 3  1000.25\n# more\n4 5 0.5 998\n",
               " density , z , y , x \n \"1,000.25\" , 3 , -2 , 1.5 \n998,0.5,5,4\n",
               "\"density\",\"Points:0\",\"Points:1\",\"Points:2\"\n1000.25,1.5,-2,3\n998,4,5,0.5\n",
               "//X,Y,Z,density,note\n1.5,-2,3,1000.25,\"two\nlines, and \"\"quotes\"\"\"\n4,5,0.5,998\n");
  CAPTURE(text);
  PointScene scene;
  const Group& group = scene.read("p.CSV", text, "", 3, "fluid, density: 1000");
  CHECK(scene.positions() == Numbers{1.5, -2, 3, 4, 5, 0.5});
  CHECK(group.field("density").read() == Numbers{1000.25, 998});
}

TEST_CASE("a table's columns become fields", "[points]") {
  PointScene scene;
  const Group& group = scene.read(
      "p.csv",
      ",id,x,y,z,Velocity_X,velocity_y,velocity_z,Air temp.,2nd,size_x,label,acceleration_x,acceleration_y\n"
      "9,16777217,0,0,0,1,2,0,20,5,6,a,7,8\n",
      "", 2, "fluid, density: 1000");
  const std::map<std::string, Numbers> expected{
      {"id", {0}},        {"file_id", {16777217}}, {"velocity", {1, 2}}, {"Air_temp", {20}},
      {"field_2nd", {5}}, {"size_x", {6}},         {"column_1", {9}},    {"file_acceleration", {7, 8}}};
  for (const auto& [name, values] : expected) CHECK(group.field(name).read() == values);
  CHECK(group.find("z") == nullptr);
  CHECK_THAT(scene.warnings, says("the column 'label'"));
  CHECK_THAT(scene.notices, says("becomes 'file_id'"));

  CHECK(scene.read("p.csv", "x,y,z\n1,2,3\n", "", 2).field("z").read() == Numbers{3});
  CHECK_THAT(scene.warnings, says("off the plane"));
  CHECK(scene.read("p.csv", "x,y,a,b\n1,2,3,\n2,2,4,5\n", ", fields: [a]", 2).find("b") == nullptr);
  CHECK(scene.read("p.csv", "x,y,z\n").size() == 0);
  scene.read("p.csv", "x [mm],y [mm]\n500,250\n", ", scale: 0.001, translate: [1, 0]", 2);
  CHECK(scene.positions() == Numbers{1.5, 0.25});
}

TEST_CASE("XYZ files keep map coordinates, and their other columns", "[points]") {
  PointScene scene;
  const std::string text =
      "665187.522 5648349.895 241.767 117 73 49\n665180.366 5648347.104 243.992 91 87 74\n";
  CHECK(scene.read("p.xyz", text).field("column_5").read() == Numbers{73, 87});
  CHECK(misses(scene.positions(), map_points(), 1e-5) == 0);
  CHECK(scene.read("p.xyz", "2\n" + text, ", columns: [x, y, z, red, green, blue]").field("blue").read() ==
        Numbers{49, 74});
  for (const char* other :
       {"1,5 2 3\n4 5 6\n", "1.5,2,3\n4,5,6\n", "1.5, 2, 3\n4, 5, 6\n", "1,5;2;3\n4;5;6\n",
        "2\n0 1 water\nO 1.5 2 3\nH 4 5 6\n", "2\n\n8 1.5 2 3\n1 4 5 6\n"}) {
    CAPTURE(other);
    scene.read("p.xyz", other);
    CHECK(scene.positions() == Numbers{1.5, 2, 3, 4, 5, 6});
  }
}

TEST_CASE("VTK files keep map coordinates and their arrays, and are refused if broken", "[points]") {
  const std::string extension = GENERATE("vtk", "vtp", "vtu");
  CAPTURE(extension);
  const std::string text = written_by_vtk(extension);
  PointScene scene;
  const Group& group = scene.read("p." + extension, text);
  CHECK(misses(scene.positions(), map_points(), 1e-5) == 0);
  CHECK(group.field("file_id").read() == Numbers{70, 69});
  CHECK(group.field("velocity").read() == Numbers{1, 2, 0, 1, 2, 1});
  for (const std::string& broken :
       {std::string(), std::string("garbage\n"), text.substr(0, text.size() / 2),
        text.substr(0, extension == "vtk" ? text.size() - 9 : text.find("<AppendedData") + 99)}) {
    CAPTURE(broken.size());
    CHECK_THROWS_WITH(scene.read("p." + extension, broken), says("cannot read points"));
  }
}

TEST_CASE("a legacy VTK text keeps more digits than a float", "[points]") {
  PointScene scene;
  scene.read("p.vtk",
             "# vtk DataFile Version 3.0\nmap\nASCII\nDATASET POLYDATA\nPOINTS 2 float\n"
             "665187.522 5648349.895 241.767\n665180.366 5648347.104 243.992\n");
  CHECK(misses(scene.positions(), map_points(), 1e-5) == 0);
}

TEST_CASE("a PLY cloud gives its points and their properties, as text or binary", "[points]") {
  const std::string format = GENERATE("ascii", "binary_little_endian", "binary_big_endian");
  std::string text = "ply\r\nformat " + format +
                     " 1.0\r\ncomment a scan\r\nelement vertex 2\r\n"
                     "property double x\r\nproperty double y\r\nproperty float64 z\r\nproperty uchar red\r\n"
                     "property short rank\r\nproperty float heat\r\nend_header\r\n";
  const auto add = [&](auto number) {
    auto bytes = std::bit_cast<std::array<char, sizeof number>>(number);
    if (format == "binary_big_endian") std::ranges::reverse(bytes);
    text += format == "ascii" ? std::to_string(number) + " " : std::string(bytes.begin(), bytes.end());
  };
  for (const std::size_t k : {0, 1}) {
    for (const std::size_t axis : {0, 1, 2}) add(map_points()[3 * k + axis]);
    add(static_cast<std::uint8_t>(200 + k));
    add(std::int16_t{-300});
    add(0.25F);
    if (format == "ascii") text += "\r\n";
  }
  PointScene scene;
  const Group& group = scene.read("p.ply", text);
  CHECK(misses(scene.positions(), map_points(), 1e-5) == 0);
  CHECK(group.field("red").read() == Numbers{200, 201});
  CHECK(group.field("rank").read() == Numbers{-300, -300});
  CHECK(group.field("heat").read() == Numbers{0.25, 0.25});
  CHECK_THROWS_WITH(scene.read("p.ply", text.substr(0, text.size() - 14)),
                    says("cut short at vertex 2 of 2"));
  CHECK_THROWS_WITH(scene.read("p.ply", text + "1 2 3"), says("more than its header declares"));
}

TEST_CASE("a faulty point file is refused at its place", "[points]") {
  PointScene scene;
  const std::vector<std::pair<std::string, std::string>> faults{
      {"x,y,z\n1,2,3\n4,five,6\n", "p.csv:3:3: the column 'y' needs a finite number here, but has 'five'"},
      {"x,y,z\n1,2\n", "p.csv:2:4: the column 'z' needs a finite number here, but has nothing"},
      {"x,y,z\n#N/A,2,3\n", "p.csv:2:1"},
      {"x,y,z,t\n1,2,3,4\n1,2,3,nan\n", "p.csv:3:7: the column 't'"},
      {"x,y,z\n1,5,2,5,3,5\n", "p.csv:2:7: this row has 6 cells"},
      {"x;y;z\n1,5;2.5;3\n", "use one decimal mark"},
      {"x\ty\tz\n1,500\t2\t3\n", "may be a decimal mark or part thousands"},
      {"1,2,3\n", "header that names x and y"},
      {"", "header that names x and y"},
      {"x,y\n1,2\n", "has no column z"},
      {"x,y,z,x\n1,2,3,4\n", "two columns are named 'x'"},
      {"x,y,z,a b,a-b\n1,2,3,4,5\n", "two fields named 'a_b'"},
      {std::string("x\0,\0y\0", 6), "not UTF-8"}};
  for (const auto& [text, message] : faults) CHECK_THROWS_WITH(scene.read("p.csv", text), says(message));
  CHECK_THROWS_WITH(scene.read("p.xyz", "1 2.O 3\n4 5 6\n"), says("p.xyz:1:3"));
  CHECK_THROWS_WITH(scene.read("p.xyz", "1.O 2 3\n4 5 6\n"), says("p.xyz:1:1"));
  CHECK_THROWS_WITH(scene.read("p.xyz", "1 2 3 4\n", ", columns: [x, y, z]"), says("has 3 names"));
  CHECK_THROWS_WITH(scene.read("p.csv", "x,y,z,heat\n1,2,3,4\n", ", fields: [heet]"),
                    says("did you mean 'heat'"));
  CHECK_THROWS_WITH(scene.read("p.las", ""), says("no known kind"));
  const std::string start = "dimensions: 3\ngroups:\n  g: {kind: points, fill: [points: {file: ";
  CHECK_THROWS_WITH(scene.load(start + "none.csv}]}"), says("scene.yaml:4:43: cannot read"));
  CHECK_THROWS_WITH(scene.load(start + "p.csv}], cut: [points: {file: p.csv}]}"), says("cannot cut"));
  CHECK(scene.load(start + "p.csv}]}", built_in_plugins()).group("g").size() == 1);
  CHECK_THROWS_WITH(scene.load(start + "p.vtp}]}", built_in_plugins()), says("needs VTK"));
}
