#include <sstream>

#include "support/scenes.hpp"

using namespace sphagnum;

namespace {

std::string run_example(const std::string& name) {
  const Outcome outcome = shell(project_file("."), name + " \"$SPHAGNUM_TEST_DEVICE\"");
  REQUIRE(outcome.status == 0);
  return outcome.output;
}

std::string without_blanks(std::string text) {
  std::erase_if(text, [](char letter) { return letter == ' ' || letter == '\n'; });
  return text;
}

}  // namespace

TEST_CASE("the toolkit's tour prints what its comments say", "[manual]") {
  std::istringstream lines(read_file(project_file("examples/toolkit/toolkit_tour.cpp")));
  std::string promised;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("  show(")) promised += line.substr(line.find("// ") + 3) + "\n";
  }
  CHECK(run_example("toolkit_tour") == promised);
}

TEST_CASE("smoothing over 100 neighbours leaves a tenth of the noise", "[manual]") {
  // Uniform noise of width 1 has a deviation of 1 / sqrt(12).
  CHECK(run_example("smooth_cloud") == "error before: 0.29\nerror after: 0.03\n");
}

TEST_CASE("the code in the toolkit's manual is that of its examples", "[manual]") {
  const std::string page = read_file(project_file("docs/toolkit.md"));
  std::string examples;
  for (const char* file : {"examples/toolkit/toolkit_tour.cpp", "examples/toolkit/smooth_cloud.cpp",
                           "examples/toolkit/survey.yaml"})
    examples += without_blanks(read_file(project_file(file)));
  int blocks = 0;
  for (const std::string fence : {"```cpp", "```yaml"}) {
    for (std::size_t at = 0; (at = page.find(fence, at)) != std::string::npos; ++blocks) {
      at += fence.size();
      const std::string block = page.substr(at, page.find("```", at) - at);
      CAPTURE(block);
      CHECK(examples.find(without_blanks(block)) != std::string::npos);
    }
  }
  CHECK(blocks > 0);
}
