// The limits that docs/scenes.md states: input within one is read, and input past it is refused.
#include <fmt/format.h>

#include "support/logged_scene.hpp"
#include "support/refusals.hpp"

using namespace sphagnum;

namespace {

constexpr const char* bare_scene = "dimensions: 2\ngroups: {dust: {kind: points}}\n";

/// `pattern` for 1 to `count`, with that number as `{0}` and the one before it as `{1}`.
std::string numbered(const char* pattern, int count) {
  std::string text;
  for (int k = 1; k <= count; ++k) text += fmt::format(fmt::runtime(pattern), k, k - 1);
  return text;
}

void check_limit(const std::function<void()>& work, const std::string& cause) {
  try {
    work();
    FAIL_CHECK("nothing was refused for: " + cause);
  } catch (const InputError& error) {
    CHECK_THAT(error.what(), says(cause));
  }
}

}  // namespace

TEST_CASE("A file that is too large is refused before it is read") {
  LoggedScene scene;
  const auto padded = [](std::size_t bytes) {
    std::string text = bare_scene;
    text.resize(bytes, '#');
    return text;
  };
  scene.load_file(scene.folder.write("full.yaml", padded(1'000'000)));
  check_limit([&] { load_scene(padded(1'000'001)); },
              "scene.yaml:1:1: a scene or plugin may have 1000000 bytes");
  // It takes no room on the disk.
  std::filesystem::resize_file(scene.folder.write("vast.csv", ""), 8'000'000'001);
  check_limit([&] { scene.load_file(scene.folder / "vast.csv"); },
              "vast.csv:1:1: a scene or plugin may have");
  check_limit([&] { scene.load(bare_scene + std::string("plugins: vast.csv")); },
              "a scene or plugin may have");
  check_limit(
      [&] { scene.load("dimensions: 2\ngroups: {a: {kind: points, fill: [points: {file: vast.csv}]}}"); },
      "more than the 8000000000 bytes");
}

TEST_CASE("YAML that would exhaust the memory, the stack or the time is refused") {
  const auto read = [](const std::string& text) { return [=] { read_yaml({"file", text}); }; };
  read(std::string(64, '[') + std::string(64, ']'))();
  check_limit(read(std::string(65, '[') + std::string(65, ']')), "more than 64 levels");
  check_limit(read(std::string(999'999, '[')), "more than 64 levels");
  check_limit(read(numbered("- ", 400'000)), "more than 64 levels");
  read(numbered("k{0}: 1\n", 2000))();
  check_limit(read(numbered("k{0}: 1\n", 2001)), "file:2001:1: a map may have 2000 keys");
  check_limit(read("a0: &a0 [x, x]\n" + numbered("a{0}: &a{0} [*a{1}, *a{1}]\n", 40)), "aliases expand");
  // Each anchor keeps a copy, even if no alias follows.
  check_limit(read(numbered("&a{0} [", 60) + numbered("1,", 10'000) + std::string(60, ']')),
              "aliases expand");
}

TEST_CASE("Formulas, statements and chains of parameters have limits") {
  const std::string sum = "(" + numbered("1+", 199) + "1)";
  CHECK(Formula({numbered((sum + "+").c_str(), 160) + "0"}, {}).evaluate() == std::vector<double>{32'000});
  check_limit([&] { Formula({numbered((sum + "+").c_str(), 170) + "0"}, {}); }, "formulas may have 65536");

  const auto with_lets = [](const char* pattern, int count) {
    load_scene("dimensions: 3\ngroups: {dust: {kind: points}}\nstages: [own]",
               {"name: own\nfields: {m: {type: matrix}}\nstart: |\n  let m0 = i.m\n" +
                numbered(pattern, count) + fmt::format("  i.m = m{}", count)});
  };
  // Written out as a tree, this would have 2^100 leaves.
  with_lets("  let m{0} = m{1} * m{1}\n", 100);
  check_limit([&] { with_lets("  let m{0} = m{1} * m{1}\n", 1000); }, "more than 20000 operations");

  const auto chain = [](int count) {
    return bare_scene + fmt::format("parameters:\n  a: p{}\n  p0: 0\n", count) +
           numbered("  p{0}: p{1} + 1\n", count);
  };
  CHECK(load_scene(chain(398)).world().constants.values.at("a") == 398);
  check_limit([&] { load_scene(chain(399)); }, "more than 400 parameters");
}

TEST_CASE("Kernels that include one another without end are refused") {
  LoggedScene scene;
  scene.folder.write("part0.cl", "");
  for (int k = 1; k <= 40; ++k)
    scene.folder.write(fmt::format("part{}.cl", k),
                       fmt::format("#include \"part{0}.cl\"\n#include \"part{0}.cl\"\n", k - 1));
  scene.folder.write("own.yaml", "name: own\nsource: part40.cl\nstart: work");
  check_limit([&] { scene.load(bare_scene + std::string("plugins: own.yaml\nstages: [own]")); },
              "'#pragma once'");
}

TEST_CASE("A table may have any number of empty columns, but not of full ones") {
  LoggedScene scene;
  const auto count = [&](const std::string& table) {
    scene.folder.write("a.csv", table);
    return scene.load("dimensions: 2\ngroups: {a: {kind: points, fill: [points: {file: a.csv}]}}")
        .group("a")
        .size();
  };
  CHECK(count("x,y" + std::string(16'382, ',') + "\n1,2" + std::string(16'382, ',')) == 1);
  check_limit([&] { count("x,y" + numbered(",c{0}", 1999)); }, "a.csv:1:1: a table may have 2000 columns");
}

TEST_CASE("Shapes, grids and lines that are too large are refused before they are made") {
  const auto scene = [](const char* shape, const char* stage) {
    return fmt::format("dimensions: 3\nspacing: 1\ngroups: {{a: {{kind: points, fill: [{}]}}}}\nstages: [{}]",
                       shape, stage);
  };
  for (const char* shape :
       {"§box: {min: [0, 0, 0], max: [2048, 1024, 1024]}", "§sphere: {center: 0, radius: 1e300}",
        "§tank: {min: 0, max: [1e308, 1e308, 1e308]}", "§tank: {min: 0, max: [1, 1, 1], layers: 2e9}"})
    check_refusal(scene(shape, ""), {}, "at most 2^31 particles");
  check_refusal(scene("§cylinder: {from: 0, to: [1e5, 1e5, 1e5], radius: 1}", ""), {}, "may have 1e+10");
  check_refusal(scene("", "grid: {name: g, min: 0, max: [1, 1, 1], spacing: §1e-4}"), {}, "2^30 at most");
  check_refusal(scene("", "probe: {name: p, at: [0, 0, 0], to: §[1e9, 0, 0]}"), {}, "can have 100000");
}

TEST_CASE("No name of a scene can leave the output folder or break a file") {
  const std::string head =
      "dimensions: 2\nspacing: 1\ngroups: {a: {kind: wall}, w: {kind: fluid, density: 1}}\n"
      "stages:\n- wcsph: {sound_speed: 1}\n- ";
  const auto group = [](const std::string& name) {
    return "dimensions: 2\ngroups:\n  §" + name + ": {kind: points}";
  };
  check_refusal(group("for\xEAt"), {}, "encoding UTF-8");
  check_refusal(group(std::string(201, 'a')), {}, "shorten it");
  for (const std::string name :
       {"../up", "/up", "a/b", "..", "'a\\b'", ".hidden", "''", R"("a\0b")", R"("a\nb")"}) {
    check_refusal(group(name), {}, "cannot name a group");
    for (const char* stage : {"totals: {of: a", "force: {of: a", "probe: {at: [0, 0]", "gauge: {at: [0, 0]"})
      check_refusal(fmt::format("{}{}, name: §{}}}", head, stage, name), {}, "output");
  }
  // These also head columns, or stand in kernels.
  for (const std::string name : {"../up", "'a,b'", "a<b", "a*/b", R"("a\"b")", R"("a\nb")"}) {
    for (const char* stage : {"grid: {min: 0, max: 0, name", "neighbors: {radius: 1, count",
                              "nearest: {in: a, id", "gradient: {of: mass, into"})
      check_refusal(fmt::format("{}{}: §{}}}", head, stage, name), {}, "cannot be a name");
    check_refusal("dimensions: 2\ngroups: {a: {kind: points, initial: {§" + name + ": 1}}}", {},
                  "cannot name");
    check_refusal(fmt::format("{}parameters: {{§{}: 1}}", bare_scene, name), {}, "cannot name");
    check_refusal(bare_scene, {"name: own\nfields: {§" + name + ": {}}"}, "cannot name");
  }
}
