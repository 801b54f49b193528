#include "record.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <numeric>
#include <sphagnum/internal/limits.hpp>
#include <sphagnum/support/table_records.hpp>
#include <sstream>

#include "vtk_files.hpp"

namespace sphagnum::regression {
namespace {

/// As in VTK files, vectors and matrices have three dimensions.
Values values_of(const Field& field) {
  const FieldType type = field.declaration().type;
  Values values{static_cast<std::size_t>(field.components()), !is_real(field.scalar()), field.read()};
  const bool is_flat = (type == FieldType::vector && values.components == 2) ||
                       (type == FieldType::matrix && values.components == 4);
  if (!is_flat) return values;
  Values padded{.components = type == FieldType::vector ? 3U : 9U};
  padded.numbers.resize(values.rows() * padded.components);
  for (std::size_t k = 0; k < values.numbers.size(); ++k) {
    const std::size_t part = k % values.components;
    padded.numbers[k / values.components * padded.components + part / 2 * 3 + part % 2] = values.numbers[k];
  }
  return padded;
}

/// Nothing, unless it has bare numbers under a header that starts with `time`. This must not become more
/// lenient: a table that a released baseline left out would then count as a difference.
std::optional<Columns> read_columns(const std::filesystem::path& path) {
  std::istringstream lines(read_file(path));
  std::string line;
  std::getline(lines, line);
  const std::vector<std::string> names = cells_of(line);
  const auto has_comma = [](const std::string& name) { return name.find(',') != std::string::npos; };
  if (!(line + ",").starts_with("time,") || std::ranges::any_of(names, has_comma)) return {};
  Columns columns;
  for (const std::string& name : names) columns[name];
  if (columns.size() != names.size()) return {};
  while (std::getline(lines, line)) {
    const std::vector<std::string> cells = cells_of(line);
    if (cells.size() != names.size() || line.find_first_of(" \t\r\"") != std::string::npos) return {};
    for (std::size_t k = 0; k < cells.size(); ++k) {
      const char* end = cells[k].data() + cells[k].size();
      if (std::from_chars(cells[k].data(), end, columns[names[k]].emplace_back()).ptr != end) return {};
    }
  }
  return columns;
}

}  // namespace

std::vector<std::string> cells_of(std::string_view line) {
  std::vector<std::string> cells;
  // In pieces, since a line of probes can write more columns than Records takes at once.
  while (!line.empty()) {
    const std::string_view piece = line.substr(0, line.find(',', limits::table_columns - 1));
    Records row({"", piece}, ',');
    if (row.next()) cells.insert(cells.end(), row.cells().begin(), row.cells().end());
    line.remove_prefix(std::min(piece.size() + 1, line.size()));
  }
  return cells;
}

void shorten(std::vector<double>& numbers) {
  std::array<char, 32> digits{};
  for (double& number : numbers) {
    const char* end = std::to_chars(digits.begin(), digits.end(), static_cast<float>(number)).ptr;
    std::from_chars(digits.data(), end, number);
  }
}

void sort_by_id(Frame& frame) {
  if (!frame.fields.contains("id")) return;
  const std::vector<double> ids = frame.fields.at("id").numbers;
  std::vector<std::size_t> order(ids.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t k) { return ids[k]; });
  for (auto& [name, values] : frame.fields) {
    std::vector<double> sorted;
    for (const std::size_t k : order) std::ranges::copy(values.row(k), std::back_inserter(sorted));
    values.numbers = std::move(sorted);
  }
}

std::map<std::string, Frame> frames_of(const Simulation& simulation) {
  const Vector& origin = simulation.world().origin;
  std::map<std::string, Frame> frames;
  for (const Group* group : simulation.groups()) {
    Frame& frame = frames[group->name()] = {simulation.time()};
    for (const Field* field : group->fields()) {
      if (field->declaration().role >= FieldRole::scratch && !field->declaration().output) continue;
      std::vector<double>& numbers = (frame.fields[field->name()] = values_of(*field)).numbers;
      if (field == &group->position() && origin != Vector{}) {
        for (std::size_t k = 0; k < numbers.size(); ++k) numbers[k] += origin.at(k % 3);
      } else if (field->scalar() == Scalar::float32) {
        shorten(numbers);
      }
    }
    sort_by_id(frame);
  }
  return frames;
}

Record read_output(const std::filesystem::path& folder, const Log& log) {
  Record record;
  for (const std::filesystem::path& path : std::filesystem::directory_iterator(folder)) {
    if (path.extension() == ".pvd") record.series[path.stem()] = read_series(path);
    if (path.extension() != ".csv") continue;
    if (std::optional<Columns> columns = read_columns(path)) {
      record.tables[path.stem()] = std::move(*columns);
    } else if (log) {
      log(LogLevel::warning, fmt::format("{} is not compared: a table has numbers in columns of distinct "
                                         "names, and the first is 'time'",
                                         path.filename().string()));
    }
  }
  return record;
}

}  // namespace sphagnum::regression
