#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <sphagnum/services/regression.hpp>

#include "commands.hpp"
#include "console.hpp"

namespace sphagnum::cli {
namespace {

void print_verdict(const RegressionVerdict& verdict) {
  if (verdict.status == RegressionVerdict::Status::passed) {
    say("passed  {} ({:.1f} s; {})\n", verdict.scene.string(), verdict.seconds, verdict.lines.at(0));
  } else {
    say("FAILED  {}\n", verdict.scene.string());
  }
  if (verdict.status == RegressionVerdict::Status::failed) say("  {}\n", fmt::join(verdict.lines, "\n  "));
  if (verdict.status == RegressionVerdict::Status::bad_input)
    write_to(stderr, fmt::format("{}\n", fmt::join(verdict.lines, "\n")));
}

}  // namespace

int test(const Request& request) {
  const std::vector<std::filesystem::path> scenes = find_scene_files(request.files, request.log);
  const Registry registry = all_plugins();
  RegressionOptions options{.simulation = options_of(request),
                            .update = request.update,
                            .is_interrupted = [] { return caught_signal() != 0; }};
  const std::filesystem::path folder = request.output_folder.empty() ? "out" : request.output_folder;
  catch_signals();
  std::vector<RegressionVerdict> verdicts;
  std::map<std::string, int> uses;
  for (const std::filesystem::path& scene : scenes) {
    const std::string name = scene.stem();
    const int use = ++uses[name];
    options.differences =
        folder / fmt::format("{}{}.differences.vtp", name, use > 1 ? fmt::format(".{}", use) : "");
    print_verdict(verdicts.emplace_back(run_regression_test(registry, scene, options)));
    if (caught_signal() != 0) return 128 + caught_signal();
  }
  say("{} of {} passed on {}\n",
      std::ranges::count(verdicts, RegressionVerdict::Status::passed, &RegressionVerdict::status),
      verdicts.size(), options.simulation.device->info().name);
  if (!request.junit.empty()) write_junit_report(request.junit, verdicts);
  return static_cast<int>(std::ranges::max(verdicts, {}, &RegressionVerdict::status).status);
}

}  // namespace sphagnum::cli
