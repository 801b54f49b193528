// Mesh files as programs write them, and broken ones.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "models.hpp"

namespace {

Faces unit_cube() { return cuboid({-0.5, -0.5, -0.5}, {0.5, 0.5, 0.5}); }

template <class Number>
std::string bytes_of_number(Number number) {
  return {reinterpret_cast<const char*>(&number), sizeof number};
}

std::string as_stl(const Faces& faces, std::string header, bool is_binary) {
  std::string text = header + "\r\n";
  header.resize(80, ' ');
  std::string bytes = header + bytes_of_number(static_cast<std::uint32_t>(2 * faces.size()));
  for (const auto& face : faces) {
    for (const std::size_t middle : {1, 2}) {
      text += "facet normal 0 0 0\r\n outer loop\r\n";
      bytes.append(12, '\0');
      for (const Vector& corner : {face[0], face[middle], face[middle + 1]}) {
        text += fmt::format("  vertex {:e}\r\n", fmt::join(corner, " "));
        for (const double part : corner) bytes += bytes_of_number(static_cast<float>(part));
      }
      text += " endloop\r\nendfacet\r\n";
      bytes.append(2, '\0');
    }
  }
  return is_binary ? bytes : text + "endsolid\r\n";
}

std::map<std::string, std::string> cube_files() {
  const std::string ply =
      "ply\nformat {} 1.0\nelement vertex 24\nproperty float x\nproperty float y\nproperty float z\n"
      "element face 6\nproperty list uchar int vertex_indices\nend_header\n{}";
  std::string points;
  std::string faces;
  std::string corners;
  std::string point_bytes;
  std::string face_bytes;
  for (int next = 0; const auto& face : unit_cube()) {
    faces += "\n4";
    face_bytes += '\4';
    for (const Vector& corner : face) {
      points += fmt::format("{}\n", fmt::join(corner, " "));
      for (const double part : corner) point_bytes += bytes_of_number(static_cast<float>(part));
      faces += fmt::format(" {}", next);
      corners += fmt::format(" {}", next);
      face_bytes += bytes_of_number(next++);
    }
  }
  const std::string legacy = "# vtk DataFile Version 3.0\ncube\nASCII\nDATASET {}\nPOINTS 24 float\n{}{}\n";
  return {{"text.stl", as_stl(unit_cube(), "solid", false)},
          {"marked.stl", "\xEF\xBB\xBF" + as_stl(unit_cube(), "solid Корпус плавучей платформы", false)},
          {"binary.stl", as_stl(unit_cube(), "from a program", true)},
          {"solid.STL", as_stl(unit_cube(), "solid cube", true)},
          {"cube.obj", "mtllib missing.mtl\nusemtl\n" + as_obj(unit_cube())},
          {"text.ply", fmt::format(fmt::runtime(ply), "ascii", points + faces.substr(1) + "\n")},
          {"binary.ply", fmt::format(fmt::runtime(ply), "binary_little_endian", point_bytes + face_bytes)},
          {"faces.vtk", fmt::format(fmt::runtime(legacy), "POLYDATA", points, "POLYGONS 6 30" + faces)},
          {"volume.vtk", fmt::format(fmt::runtime(legacy), "UNSTRUCTURED_GRID", points,
                                     "CELLS 1 9\n8 0 1 2 3 4 5 6 7\nCELL_TYPES 1\n12")},
          {"cube.vtp",
           fmt::format(R"(<VTKFile type="PolyData"><PolyData><Piece NumberOfPoints="24" NumberOfPolys="6">
<Points><DataArray type="Float32" NumberOfComponents="3" format="ascii">{}</DataArray></Points>
<Polys><DataArray type="Int32" Name="connectivity" format="ascii">{}</DataArray>
<DataArray type="Int32" Name="offsets" format="ascii">4 8 12 16 20 24</DataArray></Polys>
</Piece></PolyData></VTKFile>)",
                       points, corners)}};
}

}  // namespace

TEST_CASE("Every kind of mesh file gives the same cube, and is refused if it is cut short") {
  MeshScene scene;
  const std::vector<Vector> expected = scene.fill(unit_cube());
  REQUIRE(expected.size() == 1000);
  for (const auto& [name, bytes] : cube_files()) {
    CAPTURE(name);
    CHECK(scene.fill_file(name, bytes) == expected);
    for (const std::size_t size : {std::size_t{0}, std::size_t{20}, bytes.size() / 2, bytes.size() - 22}) {
      CAPTURE(size);
      CHECK_THROWS_AS(scene.fill_file(name, bytes.substr(0, size)), sphagnum::InputError);
    }
  }
  CHECK_THROWS_WITH(scene.fill_file("cut.stl", cube_files().at("solid.STL").substr(0, 600)),
                    says("cut short") && says("12 triangles"));
  CHECK_THROWS_WITH(scene.fill_file("cube.step", "ISO-10303-21;"), says(".stl, .obj"));
}

TEST_CASE("A PLY file with decimal commas is refused at the first") {
  std::string text = cube_files().at("text.ply");
  std::replace(text.begin() + static_cast<std::ptrdiff_t>(text.find("end_header")), text.end(), '.', ',');
  CHECK_THROWS_WITH(MeshScene().fill_file("comma.ply", text),
                    says("comma.ply:10:1") && says("decimal comma"));
}

TEST_CASE("An angle that looks like degrees gets a hint") {
  MeshScene scene;
  const Faces bar = cuboid({0, 0, 0}, {0.5, 0.2, 0.2});
  const std::vector<Vector> upright = scene.fill(cuboid({-0.2, 0, 0}, {0, 0.5, 0.2}));
  for (const std::string angle : {"radians(90)", "pi / 2", "4.5 * pi"})
    CHECK(scene.fill(bar, "rotate: {z: " + angle + "}") == upright);
  scene.fill(bar, "rotate: {x: 1, y: 1.57, z: 4.71}");
  CHECK(scene.warnings.empty());
  scene.fill(bar, "rotate: {z: 90}");
  scene.fill(bar, "rotate: {axis: [1, 0, 0], angle: -22.5}");
  scene.load(
      "dimensions: 2\nspacing: 1\ngroups: {ramp: {kind: wall, fill: [box: {min: 0, max: [1, 1]}], "
      "motion: {rotation: {center: 0, angle: 5}}}}");
  CHECK_THAT(scene.warnings, says("write 'radians(90)'") && says("'radians(-22.5)'") && says("'radians(5)'"));
}

TEST_CASE("An OBJ file may have concave polygons, corners on a line, and continued lines") {
  // A U of 3 by 2 with a slot of 1 by 1.
  std::string text;
  for (const int z : {0, 1}) {
    for (const char* corner : {"0 0", "1.5 0", "3 0", "3 2", "2 2", "2 1", "1 1", "1 2", "0 2"})
      text += fmt::format("v {} \\\r\n  {}\r\n", corner, z);
  }
  text +=
      "f 1 2 3 4 5 \\\r\n 6 7 8 9 # the bottom\r\nf 10//1 11//1 12//1 13//1 14//1 15//1 16//1 17//1 "
      "18//1\r\n";
  for (int k = 0; k < 9; ++k)
    text += fmt::format("f {} {} {} {}\r\n", k + 1, (k + 1) % 9 + 1, (k + 1) % 9 + 10, k + 10);
  MeshScene scene;
  CHECK(scene.fill_file("u.obj", text).size() == 5000);
  // A face across the slot would carry a shell too.
  const auto is_over_slot = [](const Vector& point) {
    return std::abs(point[0] - 1.5) < 0.35 && point[1] > 1.1;
  };
  CHECK(std::ranges::count_if(scene.fill_file("u.obj", text, "shell: outside, layers: 1"), is_over_slot) ==
        0);
  CHECK_THROWS_WITH(scene.fill_file("u.obj", "# cube\nv 0,5 0 0\n"),
                    says("u.obj:2:1") && says("decimal comma"));
  CHECK_THROWS_WITH(scene.fill_file("u.obj", text + "f 1 2 19\n"), says("face 12 names a vertex"));
}

TEST_CASE("A mesh in map coordinates keeps its precision, or is refused") {
  MeshScene scene;
  const Faces far = cuboid({5e5, 5e6, 0}, {5e5 + 1.2, 5e6 + 0.7, 1});
  CHECK(scene.fill(far).size() == 840);
  CHECK(scene.fill(unit_cube(), "translate: [5e5 + 0.05, 5e6 + 0.05, 0]").size() == 1000);
  CHECK_THROWS_WITH(scene.fill_file("far.stl", as_stl(far, "", true)), says("resolves only 0.5 m"));
}

TEST_CASE("Meshes are read alike under a decimal comma") {
  MeshScene scene;
  REQUIRE(shell(scene.folder.path(), "localedef -i de_DE -f ISO-8859-1 ./comma").status == 0);
  setenv("LOCPATH", scene.folder.path().c_str(), 1);
  const std::locale before = std::locale::global(std::locale("comma"));
  for (const auto& [name, bytes] : cube_files()) {
    CAPTURE(name);
    CHECK(scene.fill_file(name, bytes).size() == 1000);
  }
  std::locale::global(before);
  unsetenv("LOCPATH");
}
