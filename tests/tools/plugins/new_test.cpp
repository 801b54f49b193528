#include "session.hpp"

TEST_CASE("Each new plugin passes its test as it is") {
  const std::string form = GENERATE("term", "kernel", "cpp", "scheme");
  const Session session;
  CHECK_THAT(session.expect(0, "sphagnum new " + form + " 'my plugins/thick-oil/'"),
             says("sphagnum run 'my plugins/thick-oil/scene.yaml'"));
  if (form == "cpp") {
    CHECK_THAT(session.expect(2, "cd my*/thick-oil && sphagnum run scene.yaml"),
               says("cmake -S . -B build && cmake --build build"));
    session.expect(0, "cd my*/thick-oil && cmake -S . -B build && cmake --build build");
    // As CMake does from 3.26 on.
    session.write("my plugins/thick-oil/build/CMakeFiles/CMakeConfigureLog.yaml",
                  "---\nevents:\n...\n---\nevents:");
  }
  // The scene's `expect` holds the analytic decay.
  session.expect(0, "sphagnum test my*/thick-oil");
}

TEST_CASE("The commands that `new` prints work for one plugin after another") {
  const Session session;
  for (const std::string name : {"first", "second"}) {
    session.expect(0, "sphagnum new term " + name + " | grep '^  ' | sh -e");
    CHECK(std::filesystem::exists(session / name / "out/water.pvd"));
  }
}

TEST_CASE("`new` overwrites nothing, and refuses a name that would not work") {
  const Session session;
  session.write("mine/scene.yaml", "precious");
  CHECK_THAT(session.expect(2, "sphagnum new term mine"), says("exists already"));
  CHECK(sphagnum::read_file(session / "mine/scene.yaml") == "precious");
  CHECK_THAT(session.expect(2, "sphagnum new term 3d"), says("start with a letter"));
  CHECK_THAT(session.expect(2, "sphagnum new term scene"), says("choose another"));
  CHECK_THAT(session.expect(2, "sphagnum new python fresh"), says("term,kernel,cpp"));
  CHECK(session.expect(0, "ls") == "mine\n");
}

TEST_CASE("An edit to an included file takes effect, and a faulty one stops the run before any output") {
  const Session session;
  session.write("plugin.yaml", "name: plugin\nsource: plugin.cl\nstart: weigh");
  session.write("plugin.cl",
                "#include \"mass.cl\"\nkernel void weigh(PARTICLES, global real* mass) { FOR_PARTICLES(i) "
                "mass[i] = MASS; }");
  session.write("scene.yaml", R"(
dimensions: 2
spacing: 0.5
plugins: [plugin.yaml]
groups: {dust: {kind: points, fill: [box: {min: [0, 0], max: [1, 1]}]}}
stages: [integrate: {time_step: 1}, plugin, totals: {name: totals}])");
  session.write("mass.cl", "\nconstant real MASS = three;");
  CHECK_THAT(session.expect(2, "sphagnum check scene.yaml"), says("mass.cl:2:22: "));
  CHECK_THAT(session.expect(2, "sphagnum run scene.yaml"), says("mass.cl:2:22: "));
  CHECK_FALSE(std::filesystem::exists(session / "out"));
  for (const int mass : {3, 5}) {
    session.write("mass.cl", "#define MASS " + std::to_string(mass));
    session.expect(0, "sphagnum run scene.yaml");
    CHECK(read_table(session / "out/scene/totals.csv").at("mass").at(0) == 4 * mass);
  }
}
