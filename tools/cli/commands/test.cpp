#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <sphagnum/internal/limits.hpp>

#include "commands.hpp"
#include "console.hpp"
#include "regression/plan.hpp"
#include "regression/verdict.hpp"

namespace sphagnum::cli {
namespace {

using regression::Verdict;
using Paths = std::vector<std::filesystem::path>;

/// In the order of their names, and without what is hidden or a plugin's build folder, where CMake logs in
/// YAML.
Paths yaml_files_below(const std::filesystem::path& folder) {
  Paths files;
  for (std::filesystem::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
    const std::filesystem::path& path = entry->path();
    if (path.filename().string().starts_with('.') ||
        (entry->is_directory() && std::filesystem::exists(path / "CMakeCache.txt"))) {
      entry.disable_recursion_pending();
    } else if (!entry->is_directory() && is_yaml(path)) {
      files.push_back(path.lexically_normal());
    }
  }
  std::ranges::sort(files);
  return files;
}

Paths find_scenes(const Request& request) {
  Paths scenes;
  for (const std::string& given : request.files) {
    const bool is_folder = std::filesystem::is_directory(given);
    bool has_scene = false;
    for (const std::filesystem::path& file : is_folder ? yaml_files_below(given) : Paths{given}) {
      if (!is_scene(file)) continue;
      has_scene = true;
      if (std::ranges::count(scenes, file) == 0) scenes.push_back(file);
    }
    if (has_scene) continue;
    if (is_folder && !given.ends_with(".baseline"))
      throw InputError({given}, "this folder holds no scene; name one with a .yaml file that has 'groups'");
    // A pattern in the shell also finds the scenes' plugins and baselines.
    request.log(LogLevel::info, fmt::format("{} is passed over, since it is no scene", given));
  }
  if (scenes.empty())
    throw InputError({request.files.at(0)}, "this is no scene; to test a plugin, name a scene that loads it");
  return scenes;
}

void print_verdict(const Verdict& verdict) {
  if (verdict.status == Verdict::Status::passed) {
    say("passed  {} ({:.1f} s; {})\n", verdict.scene.string(), verdict.seconds, verdict.lines.at(0));
  } else {
    say("FAILED  {}\n", verdict.scene.string());
  }
  if (verdict.status == Verdict::Status::failed) say("  {}\n", fmt::join(verdict.lines, "\n  "));
  if (verdict.status == Verdict::Status::bad_input)
    write_to(stderr, fmt::format("{}\n", fmt::join(verdict.lines, "\n")));
}

}  // namespace

bool is_yaml(const std::filesystem::path& path) {
  return path.extension() == ".yaml" || path.extension() == ".yml";
}

bool is_scene(const std::filesystem::path& path) try {
  const Setting file = read_yaml({path.native(), read_source(path)});
  const auto has = [&](const char* key) { return file.find(key) != nullptr; };
  return has("dimensions") || has("stages") || has("test") || (has("groups") && !has("name"));
} catch (const InputError&) {
  return true;
}

void check_test_key(const std::string& scene, const Simulation& simulation) {
  [[maybe_unused]] const regression::Plan plan(read_yaml({scene, read_source(scene)}),
                                               simulation.world().constants);
}

int test(const Request& request) {
  const Paths scenes = find_scenes(request);
  const Registry registry = all_plugins();
  regression::TestOptions options{.simulation = options_of(request),
                                  .update = request.update,
                                  .is_interrupted = [] { return caught_signal() != 0; }};
  const std::filesystem::path folder = request.output_folder.empty() ? "out" : request.output_folder;
  catch_signals();
  std::vector<Verdict> verdicts;
  std::map<std::string, int> uses;
  for (const std::filesystem::path& scene : scenes) {
    const std::string name = scene.stem();
    const int use = ++uses[name];
    options.differences =
        folder / fmt::format("{}{}.differences.vtp", name, use > 1 ? fmt::format(".{}", use) : "");
    print_verdict(verdicts.emplace_back(regression::test_scene(registry, scene, options)));
    if (caught_signal() != 0) return 128 + caught_signal();
  }
  say("{} of {} passed on {}\n", std::ranges::count(verdicts, Verdict::Status::passed, &Verdict::status),
      verdicts.size(), options.simulation.device->info().name);
  if (!request.junit.empty()) regression::write_junit(request.junit, verdicts);
  return static_cast<int>(std::ranges::max(verdicts, {}, &Verdict::status).status);
}

}  // namespace sphagnum::cli
