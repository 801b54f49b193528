#include "plugin_folder.hpp"

using namespace sphagnum;

namespace {

constexpr const char* small_scene = R"(dimensions: 2
spacing: 0.25
end_time: 1
plugins: [plugin.yaml]
groups: {dust: {kind: points, fill: [{box: {min: [0, 0], max: [1, 1]}}]}}
stages: [integrate: {time_step: 0.25}, plugin]
)";

constexpr const char* usual_manifest = R"(passes: work
parameters: {strength: {default: 2}}
fields: {charge: {}}
radius: 0.3
)";

/// A kernel whose arguments stand on line 2, and whose body stands on line 4.
std::string kernel_with(const std::string& arguments, const std::string& body = "") {
  return "kernel void work(PARTICLES,\n" + arguments + ") {\n  FOR_PARTICLES(i) {\n" + body + "\n  }\n}\n";
}

void check_refusal(const TemporaryFolder& folder, const std::string& manifest, const std::string& code,
                   const std::string& place, const std::string& remedy) {
  CAPTURE(manifest, code);
  try {
    load_with_kernel(folder, small_scene, manifest, code);
    FAIL_CHECK("it was accepted");
  } catch (const InputError& error) {
    const std::string message = error.what();
    CAPTURE(message, place, remedy);
    CHECK(message.starts_with((folder / place).string()));
    CHECK(message.find(remedy) != std::string::npos);
  }
}

}  // namespace

TEST_CASE("A mistake in a kernel is named at its line when the scene is loaded") {
  const TemporaryFolder folder;
  const auto check = [&](const std::string& code, const std::string& place, const std::string& remedy) {
    check_refusal(folder, usual_manifest, code, place, remedy);
  };
  check(kernel_with("global real* chrage"), "plugin.cl:2:14:", "did you mean 'charge'?");
  check(kernel_with("real strenght"), "plugin.cl:2:6:", "did you mean 'strength'?");
  check(kernel_with("global int* charge"), "plugin.cl:2:13:", "write 'global real* charge'");
  check(kernel_with("real charge"), "plugin.cl:2:6:", "write 'global const real* charge'");
  check(kernel_with("global const vector* velocity"),
        "plugin.cl:2:22:", "'global const packed_vector* velocity'");
  check(kernel_with("global real* strength"), "plugin.cl:2:14:", "write 'real strength'");
  check(kernel_with("real dt"), "plugin.cl:2:6:", "only in 'step'");
  check(kernel_with("real sound_speed"), "plugin.cl:2:6:", "a scheme such as wcsph");
  check(kernel_with("global packed_vector* velocity"), "plugin.cl:2:23:", "add to its rate 'acceleration'");
  check(kernel_with("global const real* j_charge"), "plugin.cl:2:20:", "add NEIGHBORS");
  check(kernel_with("NEIGHBORS, global real* j_charge"), "plugin.cl:2:25:", "make it 'global const'");
  check(kernel_with("NEIGHBORS, global real* charge, global const real* j_charge"), "plugin.cl:2:", "cycle");
  check(kernel_with("NEIGHBORS, global real* charge", "FOR_NEIGHBORS(i, k, pair) charge[k] = 1;"),
        "plugin.cl:4:27:", "take 'j_charge'");
  check(kernel_with("real t", "FOR_NEIGHBORS(i, j, pair) {}"), "plugin.cl:4:1:", "needs NEIGHBORS");
  check("\nkernel void work(global real* charge) {}", "plugin.cl:2:13:", "start with PARTICLES");
  check(kernel_with("global const real* charge", "charge[i] = 1;"), "plugin.cl:4:11:", "read-only");
  check(kernel_with("global real* charge", "charge[i] = undeclared;"), "plugin.cl:4:13:", "undeclared");

  folder.write("parts/broken.cl", "// A comment.\nreal twice(real x) { return 2 * y; }\n");
  check("#include \"parts/broken.cl\"\n" + kernel_with("real t"), "parts/broken.cl:2:33:", "'y'");
  folder.write("parts/fine.cl", "\n\n\n#define ONE 1");
  check("#include \"parts/fine.cl\"\n" + kernel_with("real t", "two;"), "plugin.cl:5:1:", "'two'");
  check("\n#include \"absent.cl\"\n" + kernel_with("real t"), "plugin.cl:2:", "absent.cl");
}

TEST_CASE("A mistake in a manifest is named at its line") {
  const TemporaryFolder folder;
  const std::string code = kernel_with("real t");
  check_refusal(folder, "passes: [wrok]", code, "plugin.yaml:3:10:", "did you mean 'work'?");
  check_refusal(folder, "pases: work", code, "plugin.yaml:3:1:", "did you mean 'passes'?");
  check_refusal(folder, "", code, "plugin.yaml:2:9:", "name them under 'passes'");
  check_refusal(folder, "passes: work", kernel_with("NEIGHBORS"), "scene.yaml:6:", "needs a 'radius'");
}

TEST_CASE("A kernel's includes may be nested, guarded, left out, and saved on Windows") {
  const TemporaryFolder folder;
  folder.write("parts/a.cl",
               "\xEF\xBB\xBF#pragma once\r\n#include \"b.cl\" /* over\r\ntwo lines */\r\n"
               "real a(void) { return 10 * b(); }\r\n");
  folder.write("parts/b.cl", "#ifndef B\n#define B\n#include \"a.cl\"\nreal b(void) { return 4; }\n#endif");
  Simulation simulation = load_with_kernel(
      folder, small_scene, usual_manifest,
      "#include \"parts/a.cl\"\n #  include \"parts/a.cl\"\n#include \"parts/b.cl\"\n"
      "/*\n#include \"parts/b.cl\" */\n#if DIMENSIONS == 3\n#include \"absent.cl\"\n#endif\n" +
          kernel_with("global real* charge, real strength", "charge[i] = a() + strength;"));
  simulation.start();
  CHECK(simulation.group("dust").field("charge").read() == std::vector<double>(16, 42));
}

TEST_CASE("A kernel that writes NaN is named, with the step, the field and the particle") {
  const TemporaryFolder folder;
  Simulation simulation = load_with_kernel(folder, small_scene, usual_manifest,
                                           kernel_with("global real* charge, global const int* id, real t",
                                                       "charge[i] = id[i] == 5 && t > 0.3f ? NAN : 0;"));
  std::string message;
  try {
    simulation.run();
  } catch (const Error& error) {
    message = error.what();
  }
  CAPTURE(message);
  for (const char* part : {"step 3", "particle 5 of 'dust'", "'charge' (written by plugin)"})
    CHECK(message.find(part) != std::string::npos);
}
