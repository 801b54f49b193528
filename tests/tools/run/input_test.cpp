// Projects as people really keep them, through the command.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "support/scenes.hpp"

namespace {

std::string output_of(const TemporaryFolder& folder, int status, const std::string& line) {
  const Outcome outcome = shell(folder.path(), line);
  CAPTURE(line, outcome.output);
  REQUIRE(outcome.status == status);
  return outcome.output;
}

}  // namespace

TEST_CASE("Paths with spaces and accents, and files with any line ends, give the plain project's result") {
  const TemporaryFolder folder;
  const std::map<std::string, std::string> files{
      {"scène 1.yaml",
       "dimensions: 2\nplugins: [mes termes/double.yaml, mes termes/noyau.yaml]\nstages: [twice, more, vtk]\n"
       "groups:\n  dust:\n    kind: points\n    fill: [points: {file: données (2).CSV}]\n"},
      {"données (2).CSV", "x,y,heat\n0,0,1.5\n1,0,2.5\n"},
      {"mes termes/double.yaml", "name: twice\nstart: |\n  let a = 2 # a comment\n  i.heat = a * i.heat\n"},
      {"mes termes/noyau.yaml", "name: more\nsource: noyau à moi.cl\nstart: more\n"},
      {"mes termes/noyau à moi.cl",
       "// A comment.\n#include \"é.cl\"\nkernel void more(PARTICLES, global real* heat) {\n"
       "  FOR_PARTICLES(i) heat[i] += ONE;\n}\n"},
      {"mes termes/é.cl", "#define ONE 1\n"}};
  const auto run = [&](const std::string& place, const std::string& mark, const std::string& line_end) {
    for (const auto& [name, text] : files) {
      std::string saved = mark;
      for (const char letter : text) saved += letter == '\n' ? line_end : std::string(1, letter);
      folder.write(std::filesystem::path(place) / name, saved);
    }
    output_of(folder, 0, fmt::format("sphagnum run '{0}/scène 1.yaml' --out '{0}/résultats 1'", place));
    return sphagnum::read_file(folder / place / "résultats 1/dust/dust_000000.vtp");
  };
  const std::string plain = run("plain", "", "\n");
  CHECK(run("Área de trabalho", "\xEF\xBB\xBF", "\r\n") == plain);
  CHECK(run("old Mac", "", "\r") == plain);
}

TEST_CASE("Odd names of groups and columns stay text in XML, JSON and kernels") {
  const TemporaryFolder folder;
  const std::string group = "é <b>&\"x\", {0} *";
  folder.write("a.csv", "x,y,\"</b>\"\"&,*/ heat\"\n0,0,7\n");
  folder.write("odd.yaml", fmt::format(R"(
dimensions: 2
end_time: 1
groups:
  '{}': {{kind: points, fill: [points: {{file: a.csv}}], initial: {{velocity: [2, 0]}}}}
stages: [integrate: {{time_step: 1}}, vtk, totals]
)",
                                       group));
  output_of(folder, 0, "sphagnum run odd.yaml --out out");
  CHECK(nlohmann::json::parse(sphagnum::read_file(folder / "out/run.json"))["groups"][group]["count"] == 1);
  CHECK(read_table(folder / "out/totals.csv")["center_x"] == std::vector<double>{0, 2});
  CHECK_THAT(sphagnum::read_file(folder / "out" / (group + ".pvd")),
             says("file=\"é &lt;b&gt;&amp;&quot;x&quot;, {0} */é "));
  CHECK_THAT(sphagnum::read_file(folder / "out" / group / (group + "_000001.vtp")), says("Name=\"b_heat\""));
  // The listing has a heading, which the compiler does not get.
  const std::string code = output_of(folder, 0, "sphagnum check odd.yaml --print-code");
  CHECK_THAT(code.substr(code.find("kernel void")), !says("<b>"));
}

TEST_CASE("--out that names a file is bad input, and the file is kept") {
  const TemporaryFolder folder;
  folder.write("a.yaml", "dimensions: 2\ngroups: {dust: {kind: points}}");
  folder.write("notes.txt", "mine");
  for (const char* command : {"run a.yaml", "run a.yaml --overwrite", "check a.yaml"})
    CHECK_THAT(output_of(folder, 2, fmt::format("sphagnum {} --out notes.txt", command)),
               says("this is a file"));
  CHECK(sphagnum::read_file(folder / "notes.txt") == "mine");
}

TEST_CASE("A device that runs out of memory gives status 1 and the cause, and earlier output stays") {
  const TemporaryFolder folder;
  // The ids of the nearest take 2 GB.
  folder.write("a.yaml", R"(
dimensions: 2
spacing: 1
groups: {dust: {kind: points, fill: [box: {min: 0, max: [100, 80]}]}}
stages: [totals, nearest: {in: dust, k: 65536, id: near}, vtk]
)");
  CHECK_THAT(output_of(folder, 1, "POCL_MEMORY_LIMIT=1 sphagnum run a.yaml --device cpu --out out"),
             says("the device ran out of memory"));
  CHECK(nlohmann::json::parse(sphagnum::read_file(folder / "out/run.json"))["status"] == "failed");
  CHECK(read_table(folder / "out/totals.csv")["count"] == std::vector<double>{8000});
}
