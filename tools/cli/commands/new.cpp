// Makes a folder with a working plugin from the files in templates/.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <sphagnum/services/regression.hpp>

#include "commands.hpp"
#include "console.hpp"
#include "embedded/tools/cli/templates/CMakeLists.txt.hpp"
#include "embedded/tools/cli/templates/kernel.cl.hpp"
#include "embedded/tools/cli/templates/kernel.yaml.hpp"
#include "embedded/tools/cli/templates/orbit.yaml.hpp"
#include "embedded/tools/cli/templates/scene.yaml.hpp"
#include "embedded/tools/cli/templates/scheme.yaml.hpp"
#include "embedded/tools/cli/templates/stage.cpp.hpp"
#include "embedded/tools/cli/templates/term.yaml.hpp"

namespace sphagnum::cli {
namespace {

using Blanks = std::map<std::string, std::string>;

std::string fill_in(Source file, const Blanks& blanks) {
  std::string text;
  for (std::string_view rest = file.text; !rest.empty();) {
    const auto blank =
        std::ranges::find_if(blanks, [&](const auto& entry) { return rest.starts_with(entry.first); });
    text += blank == blanks.end() ? rest.substr(0, 1) : blank->second;
    rest.remove_prefix(blank == blanks.end() ? 1 : blank->first.size());
  }
  return text;
}

void save(const std::filesystem::path& path, const std::string& text) {
  std::ofstream file(path, std::ios::binary);
  write_checked(file, text, path);
  close_checked(file, path);
}

std::string plugin_name(const std::filesystem::path& folder, bool is_scheme) {
  std::string name = folder.filename();
  std::ranges::replace(name, '-', '_');
  if (!is_identifier(name)) {
    throw InputError({folder.string()},
                     "this cannot name a plugin; start with a letter, and go on with letters, digits or '_'");
  }
  for (const char* taken :
       {"null", "scene", "totals", is_scheme ? "integrate" : "flow", is_scheme ? "body_force" : "vtk"}) {
    if (name == taken)
      throw InputError({folder.string()},
                       fmt::format("'{}' means something else in the example's scene; choose another", name));
  }
  return name;
}

/// `stand_in` is a stage for the scene, in the place of a plugin that it does not load.
void record_baseline(const Request& request, const std::filesystem::path& scene,
                     const std::optional<StageType>& stand_in) {
  std::string failure;
  try {
    Registry registry = all_plugins();
    if (stand_in) registry.stages[stand_in->name] = *stand_in;
    const RegressionVerdict verdict =
        run_regression_test(registry, scene, {.simulation = options_of(request), .update = true});
    if (verdict.status == RegressionVerdict::Status::passed) return;
    failure = verdict.lines.at(0);
  } catch (const Error& error) {
    failure = error.what();
  }
  request.log(LogLevel::warning,
              fmt::format("no baseline was recorded, so use 'sphagnum test --update' first: {}", failure));
}

/// For a shell.
std::string in_quotes(const std::string& word) {
  if (word.find_first_of(" '\"$&()*;<>?[\\]`|#~!{}") == std::string::npos) return word;
  return "'" + fill_in({"", word}, {{"'", "'\\''"}}) + "'";
}

}  // namespace

int make_plugin(const Request& request, const std::string& form, const std::string& place,
                const std::string& program) {
  // Without a closing slash.
  const std::filesystem::path folder = (std::filesystem::path(place) / "").parent_path();
  const std::string name = plugin_name(folder, form == "scheme");
  std::error_code error;
  if (std::filesystem::exists(folder) &&
      !(std::filesystem::is_directory(folder) && std::filesystem::is_empty(folder)))
    throw InputError({folder.string()}, "this exists already; choose another name, or remove it");
  std::filesystem::create_directories(folder, error);
  if (error) throw InputError({folder.string()}, "cannot make this folder: " + error.message());

  // With no prefix, CMake still finds a copy that is on the PATH.
  const Blanks blanks{{"my_plugin", name},
                      {"my_file", form == "cpp" ? "build/" + name + ".so" : name + ".yaml"},
                      {"my_prefix", own_prefix()}};
  std::map<std::string, Source> files{
      {name + ".yaml", form == "term" ? embedded::term_yaml : embedded::kernel_yaml}};
  if (form == "kernel") files[name + ".cl"] = embedded::kernel_cl;
  if (form == "cpp")
    files = {{name + ".cpp", embedded::stage_cpp}, {"CMakeLists.txt", embedded::CMakeLists_txt}};
  files["scene.yaml"] = embedded::scene_yaml;
  if (form == "scheme") {
    files = {{name + ".yaml", embedded::scheme_yaml}, {"scene.yaml", embedded::orbit_yaml}};
  } else {
    // The three forms compute the same, so the term can record for all: a library has yet to be built.
    save(folder / "scene.yaml", fill_in(embedded::scene_yaml, {{"my_plugin", name}, {"my_file", ""}}));
    record_baseline(request, folder / "scene.yaml",
                    term_stage({"term.yaml", fill_in(embedded::term_yaml, blanks)}));
  }
  std::vector<std::string> names;
  for (const auto& [file, source] : files) save(folder / names.emplace_back(file), fill_in(source, blanks));
  if (form == "scheme") record_baseline(request, folder / "scene.yaml", {});

  say("Made {} in {}. Next:\n", fmt::join(names, ", "), folder.string());
  if (form == "cpp")
    say("  cmake -S {0} -B {1} && cmake --build {1}\n", in_quotes(folder), in_quotes(folder / "build"));
  // All plugins' scenes have the same name, so by default they would share one output folder.
  say("  {0} run {1} --out {2}\n  {0} test {1}\n", in_quotes(program), in_quotes(folder / "scene.yaml"),
      in_quotes(folder / "out"));
  say("Once a change of yours gives what you want, record it with 'test --update'.\n");
  return 0;
}

}  // namespace sphagnum::cli
