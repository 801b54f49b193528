#include "scenes.hpp"

#include <fmt/format.h>
#include <sys/wait.h>

#include <algorithm>
#include <numeric>
#include <sphagnum/built_in.hpp>
#include <sstream>

namespace fs = std::filesystem;

TemporaryFolder::TemporaryFolder() {
  std::string pattern = fs::temp_directory_path() / "sphagnum-XXXXXX";
  REQUIRE(mkdtemp(pattern.data()) != nullptr);
  path_ = pattern;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

fs::path TemporaryFolder::write(const fs::path& name, std::string_view text) const {
  fs::create_directories((path_ / name).parent_path());
  std::ofstream(path_ / name, std::ios::binary) << text;
  return path_ / name;
}

fs::path project_file(const fs::path& name) { return SPHAGNUM_SOURCE_FOLDER / name; }

sphagnum::Registry test_plugins() {
  sphagnum::Registry registry = sphagnum::built_in_plugins();
  sphagnum::add_vtk_plugins(registry);
  return registry;
}

sphagnum::Simulation load_scene(std::string_view scene, const std::vector<std::string>& terms,
                                sphagnum::CodeForm form, sphagnum::SimulationOptions options) {
  sphagnum::Registry registry = test_plugins();
  for (std::size_t k = 0; k < terms.size(); ++k)
    registry.add(sphagnum::term_stage({fmt::format("term{}.yaml", k), terms[k]}));
  options.device = test_device(form);
  return {registry, sphagnum::Source{"scene.yaml", scene}, options};
}

std::vector<double> by_id(const sphagnum::Group& group, const std::string& field) {
  const std::vector<double> ids = group.id().read();
  const std::vector<double> values = group.field(field).read();
  const auto width = static_cast<std::size_t>(group.field(field).components());
  std::vector<std::size_t> order(ids.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t k) { return ids[k]; });
  std::vector<double> sorted;
  for (const std::size_t k : order)
    std::ranges::copy(std::span(values).subspan(k * width, width), std::back_inserter(sorted));
  return sorted;
}

std::map<std::string, std::vector<double>> read_table(const fs::path& path) {
  std::istringstream lines(sphagnum::read_file(path));
  std::vector<std::string> names;
  std::map<std::string, std::vector<double>> columns;
  for (std::string line; std::getline(lines, line);) {
    const bool is_header = names.empty();
    std::istringstream cells(line);
    std::size_t column = 0;
    for (std::string cell; std::getline(cells, cell, ',');) {
      is_header ? names.push_back(cell) : columns[names.at(column++)].push_back(std::stod(cell));
    }
  }
  return columns;
}

Outcome shell(const fs::path& folder, const std::string& line) {
  const TemporaryFolder capture;
  const std::string script = fmt::format("cd '{}' && PATH='{}':\"$PATH\" && ({}) >'{}' 2>&1", folder.string(),
                                         SPHAGNUM_COMMAND_FOLDER, line, (capture / "output").string());
  const int status = std::system(script.c_str());  // NOLINT(bugprone-command-processor): as a user types it.
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
          sphagnum::read_file(capture / "output")};
}
