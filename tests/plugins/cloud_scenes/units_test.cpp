// Tables of points and of motions, with their units wherever people put them.
#include <fmt/format.h>

#include <numbers>

#include "point_scene.hpp"
#include "support/numbers.hpp"

using namespace sphagnum;

namespace {

/// Where a motion's table has taken the particle that starts at (0.5, 0.5), after one second.
Numbers place_after(LoggedScene& scene, const std::string& table, const std::string& more = "") {
  scene.folder.write("m.csv", table);
  Simulation simulation = scene.load(
      "dimensions: 2\nspacing: 1\nend_time: 1\nprecision: double\nstages: [integrate: {time_step: 0.5}]\n"
      "groups: {plate: {kind: wall, fill: [box: {min: 0, max: [1, 1]}], motion: {file: m.csv" +
      more + "}}}");
  simulation.run();
  return simulation.group("plate").position().read();
}

}  // namespace

TEST_CASE("a motion's table gives the same path however it was saved", "[tables]") {
  const std::string text = GENERATE(
      as<std::string>(), "time,x\ns,mm\n0,0\n1,100\n", "time,x\n-,mm\n0,0\n1,100\n",
      "time,x\n# s,mm\n0,0\n1,100\n", "s,mm\ntime,x\n0,0\n1,100\n",
      "Paddle, run 3\n\n[ms];[cm]\ntime;x\n0;0\n1000;10,0\n", "time x\n(s) (mm)\n0 0\n1 100\n",
      "% time x\n% s mm\n0 0\n1 100\n", "# units: ms, mm\ntime,x\n0,0\n1000,100\n",
      "# x in millimetres, time in min\ntime,x\n0,0\n0.016666666666666667,100\n",
      "# Length units: mm\ntime,x\n0,0\n1,100\n", "# Paddle, units: mm\ntime,x\n0,0\n1,100\n",
      "# All lengths in cm.\ntime,x\n0,0\n1,10\n", "# in mm\ntime,x\n0,0\n1,100\n", "t/s,X_MM\n0,0\n1,100\n",
      "time [s] x [in]\n0 0\n1 3.937007874015748\n", "time x\n0.0D+00 0.0D+00\n1.0D+00 1.0d-01\n",
      "% time x\n0 0\n% the end\n1 0.1\n", "\"time\" \"x\"\n\"1\" 0 0\n\"2\" 1 0.1\n",
      "\"time\",\"x\"\n\"start\",0,0\n\"end\",1,0.1\n",
      "# Tested in air with 5 mm beads\ntime,x\n0,0\n1,0.1\n", "# Caf\xE9 au lait\ntime,x\n0,0\n1,0.1\n");
  CAPTURE(text);
  LoggedScene scene;
  CHECK(largest_difference(place_after(scene, text), {0.6, 0.5}) < 1e-12);
  CHECK(scene.warnings.find("m.csv") == std::string::npos);
}

TEST_CASE("a motion's unit is used, refused or warned of", "[tables]") {
  LoggedScene scene;
  CHECK(largest_difference(place_after(scene, "time,angle\ns,\u00B0\n0,0\n1,90\n", ", rotation: {center: 0}"),
                           {-0.5, 0.5}) < 1e-12);
  const std::vector<std::pair<std::string, std::string>> faults{
      {"time,x\ns,kg\n0,0\n1,1\n", "m.csv:2:3: 'x' cannot be in 'kg', which is a unit of another quantity"},
      {"time,x\n# s,furlong\n0,0\n1,1\n", "m.csv:2:1: 'x' cannot be in 'furlong', which is no known unit"},
      {"time,x_furlong\n0,0\n1,1\n", "'x' cannot be in 'furlong'"},
      {"t_days,x\n0,0\n1,1\n", "'time' cannot be in 'days'"},
      {"time,x (mm)\ns,cm\n0,0\n1,1\n", "the unit 'cm', but line 1 gives it 'mm'"},
      {"time x\n1 0 0\n2 1 1\n", "this row has 3 cells, but the table has 2 columns"},
      {"time,angle (\xB0)\n0,0\n1,10\n", "Windows-1252"},
      {"# angle in \xB0\ntime,angle\n0,0\n1,10\n", "Windows-1252"},
      {std::string("\xFF\xFEt\0\t\0x\0", 8), "UTF-16"}};
  for (const auto& [text, message] : faults) CHECK_THROWS_WITH(place_after(scene, text), says(message));
  place_after(scene, "Stroke of the paddle (mm) over time\ntime,x\n0,0\n1,0.1\n");
  CHECK_THAT(scene.warnings, says("m.csv:1:1: this line mentions 'mm'"));
  CHECK(largest_difference(place_after(scene, "# Gauge units: cm\ntime,x\n0,0\n1,10\n"), {0.6, 0.5}) < 1e-12);
  CHECK_THAT(scene.warnings, says("m.csv:1:1: this line's 'cm' is taken for every column"));
}

TEST_CASE("points and their fields are converted from their units", "[tables]") {
  const std::string header =
      GENERATE(as<std::string>(), "x,y,velocity_x,velocity_y,density\nmm,cm,mm/s,km/h,g/cm3\n",
               "x_mm,y_cm,velocity_x_mm_s,velocity_y_km_per_h,density_g_cm3\n",
               "x [mm],y (cm),velocity_x [mm s^-1],velocity_y [km/h],Density [g/cm\u00B3]\n",
               "# mm, cm, mm/s, km/h, kg/l\nPoints_0,Points_1,velocity_0,velocity_1,density\n");
  CAPTURE(header);
  PointScene scene;
  const Group& group = scene.read("p.csv", header + "100,20,500,3.6,0.998\n", "", 2, "fluid, density: 1000");
  CHECK(largest_difference(scene.positions(), {0.1, 0.2}) < 1e-7);
  CHECK(largest_difference(group.field("velocity").read(), {0.5, 1}) < 1e-7);
  CHECK(group.field("density").read() == Numbers{998});
  CHECK(scene.warnings.empty());
}

TEST_CASE("a point file's unit is used, refused or warned of", "[tables]") {
  PointScene scene;
  for (const char* text : {"# units: mm\n500 250 0\n", "mm mm mm\n500 250 0\n",
                           "# x_mm y_mm z_mm\n500 250 0 7\n", "x_mm y_mm z_mm\n500 250 0\n"}) {
    scene.read("p.xyz", text);
    CHECK(scene.positions() == Numbers{0.5, 0.25, 0});
  }
  CHECK(scene.read("p.csv", "x,y,z,tag\n1,1,1,m\n", ", fields: []").size() == 1);
  CHECK(scene.read("p.csv", "x,y,z,size\nm,m,m,mm\n0,0,0,250\n").field("size").read() == Numbers{0.25});
  // A scale stands for the unit, known or not.
  for (const char* text : {"x_mm,y_mm\n500,250\n", "x (px),y (px)\n500,250\n"}) {
    scene.read("p.csv", text, ", scale: 0.001", 2);
    CHECK(scene.positions() == Numbers{0.5, 0.25});
  }
  CHECK(scene.warnings.empty());
  scene.read("p.csv", "x_mm,y_mm,heat (BTU)\n500,250,1\n", ", scale: 2", 2);
  CHECK_THAT(scene.warnings,
             says("'scale' makes each of those 2 m") && says("'BTU', which is no known unit"));
  CHECK(scene.read("p.csv", "x,y,z,size (mm)\n0,0,0,250\n").field("size").read() == Numbers{250});
  CHECK_THAT(scene.warnings, says("gives 'size' in 'mm', and its numbers are taken as they are"));
  scene.read("p.xyz", "x_yd y_yd z_yd\n1 2 3\n");
  CHECK_THAT(scene.warnings, says("p.xyz:1:1: this line mentions 'yd'"));
  const std::vector<std::pair<std::string, std::string>> faults{
      {"x (px),y (px)\n1,2\n", "'x' cannot be in 'px'"},
      {"x_px,y_px\n1,2\n", "the 'px' of 'x_px' is no known unit of length"},
      {"x,y\ns,s\n1,2\n", "another quantity"},
      {"x_mm,y\n1,2\n", "'y' has no unit"},
      {"x,y,pressure (mm)\n1,2,3\n", "'pressure' cannot be in 'mm'"},
      {"x,y,pressure (mpa)\n1,2,3\n", "'pressure' cannot be in 'mpa'"}};
  for (const auto& [text, message] : faults)
    CHECK_THROWS_WITH(scene.read("p.csv", text, "", 2, "fluid, density: 1000"), says(message));
}

TEST_CASE("ParaView's numbered columns become a vector, but not those of a tensor", "[tables]") {
  PointScene scene;
  const Group& group = scene.read(
      "p.csv",
      "velocity_0,velocity_1,velocity_2,Points_0,Points_1,Points_2,s_0,s_1,s_2,s_3\n1,2,0,5,6,0,7,8,9,10\n");
  CHECK(scene.positions() == Numbers{5, 6, 0});
  CHECK(group.field("velocity").read() == Numbers{1, 2, 0});
  CHECK(group.field("s_2").read() == Numbers{9});
  CHECK(scene.read("p.csv", "x,y,z,a_0,a_1,a_2\n0,0,0,1,2,3\n", ", fields: [a_1]").field("a_1").read() ==
        Numbers{2});
}
