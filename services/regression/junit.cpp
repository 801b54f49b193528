#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <sphagnum/services/regression.hpp>

namespace sphagnum {
namespace {

std::string as_xml(std::string_view text) {
  std::string result;
  for (const char letter : text) {
    if (std::string_view("<>&\"\n").find(letter) != std::string_view::npos) {
      result += fmt::format("&#{};", static_cast<int>(letter));
    } else {
      // XML has no way to write control characters.
      result += static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;
    }
  }
  return result;
}

}  // namespace

void write_junit_report(const std::filesystem::path& path, const std::vector<RegressionVerdict>& verdicts) {
  using enum RegressionVerdict::Status;
  std::string cases;
  double seconds = 0;
  for (const RegressionVerdict& verdict : verdicts) {
    seconds += verdict.seconds;
    cases += fmt::format("    <testcase classname=\"sphagnum\" name=\"{}\" time=\"{:.3f}\">",
                         as_xml(verdict.scene.string()), verdict.seconds);
    if (verdict.status != passed) {
      cases +=
          fmt::format("<{0} message=\"{1}\">{2}</{0}>", verdict.status == failed ? "failure" : "error",
                      as_xml(verdict.lines.at(0)), as_xml(fmt::format("{}", fmt::join(verdict.lines, "\n"))));
    }
    cases += "</testcase>\n";
  }
  if (path.has_parent_path()) std::filesystem::create_directories(path.parent_path());
  std::ofstream file(path);
  write_checked(
      file,
      fmt::format(
          "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
          "  <testsuite name=\"sphagnum\" tests=\"{}\" failures=\"{}\" errors=\"{}\" time=\"{:.3f}\">\n"
          "{}  </testsuite>\n</testsuites>\n",
          verdicts.size(), std::ranges::count(verdicts, failed, &RegressionVerdict::status),
          std::ranges::count(verdicts, bad_input, &RegressionVerdict::status), seconds, cases),
      path);
  close_checked(file, path);
}

}  // namespace sphagnum
