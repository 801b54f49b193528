#include <sphagnum/support/named_columns.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <sphagnum/support/table_units.hpp>
#include <sphagnum/support/units.hpp>

namespace sphagnum {
namespace {

/// If a header is one of the request's names: the unit that follows that name, which may be empty.
std::optional<std::string> unit_after_name(const ColumnRequest& request, const std::string& header) {
  for (const std::string& name : request.names) {
    if (lower_case(name) == lower_case(header)) return "";
    const std::optional<std::string> ending = ending_after(name, header);
    if (ending && (request.unit.empty() ? read_unit(*ending) || lower_case(*ending) == "hz"
                                        : is_convertible(*ending, request.unit)))
      return ending;
  }
  return {};
}

/// Loggers write such a number where they have no value.
void warn_of_gap_marks(const NamedColumns& table, const std::string& file, const Log& log) {
  constexpr std::array marks{999.0, 999.9, 999.99, 9999.0, 99999.0, 999999.0, 99.0, 99.9, 99.99};
  const auto is_mark = [&](double value) { return std::ranges::count(marks, std::abs(value)) > 0; };
  const std::vector<double>& values = table.values[1];
  const auto mark = std::ranges::find_if(values, is_mark);
  if (!log || mark == values.end() || std::ranges::any_of(values, [&](double value) {
        return !is_mark(value) && std::abs(value) > std::abs(*mark) / 2;
      }))
    return;
  log(LogLevel::warning,
      fmt::format("{}:{}:1: {:g} looks like the mark of a missing value, but is used as it stands; if it is "
                  "one, remove such rows",
                  file, table.lines[static_cast<std::size_t>(mark - values.begin())], *mark));
}

class ColumnChoice {
 public:
  ColumnChoice(TableFile& table, std::string file, Location named_at)
      : table_(table), file_(std::move(file)), named_at_(std::move(named_at)) {
    for (TableColumn& column : table.columns) {
      if (!column.is_text) left_.push_back(&column);
    }
  }

  /// Null if an optional column is absent.
  TableColumn* take(const ColumnRequest& request) {
    TableColumn* column = by_name(request);
    for (std::size_t k = 0; column == nullptr && k < table_.columns.size(); ++k) {
      if (std::ranges::count(request.names, std::to_string(k + 1)) > 0) column = &table_.columns[k];
    }
    const bool is_next = request.takes_last_one ? left_.size() == 1 : !table_.has_header && !left_.empty();
    if (column == nullptr && is_next) column = left_[0];
    if (column == nullptr && !request.is_optional) refuse_lack(request);
    std::erase(left_, column);
    return column;
  }

  const std::vector<TableColumn*>& left() const { return left_; }

 private:
  TableColumn* by_name(const ColumnRequest& request) const {
    TableColumn* found = nullptr;
    for (TableColumn& column : table_.columns) {
      if (std::ranges::count(request.names, column.name) > 0 && request.names.size() == 1) return &column;
    }
    for (TableColumn& column : table_.columns) {
      const std::optional<std::string> unit = unit_after_name(request, column.name);
      if (!unit) continue;
      if (found != nullptr)
        throw InputError(column.where, fmt::format("two columns give '{}'; keep one", request.names[0]));
      set_unit(column, *unit, column.where);
      found = &column;
    }
    return found;
  }

  [[noreturn]] void refuse_lack(const ColumnRequest& request) const {
    std::vector<std::string> names;
    names.reserve(table_.columns.size());
    for (const TableColumn& column : table_.columns)
      names.push_back(table_.has_header ? column.name : std::to_string(names.size() + 1));
    throw InputError(named_at_, fmt::format("{}; '{}' has the columns {}",
                                            request.names.empty()
                                                ? "say which is meant with the key 'column'"
                                                : fmt::format("there is no column '{}'", request.names[0]),
                                            file_, fmt::join(names, ", ")));
  }

  TableFile& table_;
  std::string file_;
  Location named_at_;
  std::vector<TableColumn*> left_;
};

}  // namespace

NamedColumns read_named_columns(const std::filesystem::path& path, const Location& named_at,
                                const std::vector<ColumnRequest>& requests, const Log& log) {
  const std::string& file = path.native();
  const std::string text = read_file(path, named_at);
  const auto is_header = [&](const std::vector<std::string>& names) {
    return names.size() > 1 && std::ranges::any_of(names, [&](const std::string& name) {
             return unit_after_name(requests[0], name).has_value();
           });
  };
  TableFile table = read_table_file({file, text}, {.is_header = is_header});
  // Those lines may be a header with other names, and in another order.
  if (!table.has_header && table.title_lines > 0) {
    const std::string lack =
        fmt::format("no header of '{}' names the column '{}'", file, requests[0].names[0]);
    if (table.columns.size() != 2) throw InputError(named_at, lack + "; give it that name");
    if (log)
      log(LogLevel::warning, fmt::format("{}: {}, so that is taken to be the first", named_at.text(), lack));
  }
  ColumnChoice choice(table, file, named_at);
  std::vector<TableColumn*> columns;
  std::ranges::transform(requests, std::back_inserter(columns),
                         [&](const ColumnRequest& request) { return choice.take(request); });
  for (const std::string& warning : take_units_of_remarks(table)) {
    if (log) log(LogLevel::warning, warning);
  }
  NamedColumns result{.lines = table.lines};
  for (std::size_t k = 0; k < requests.size(); ++k) {
    TableColumn absent;
    TableColumn& column = columns[k] != nullptr ? *columns[k] : absent;
    if (column.flaw) throw InputError(*column.flaw);
    const double factor = requests[k].unit.empty() ? 1 : conversion(table, column, requests[k].unit);
    for (double& value : result.values.emplace_back(column.values)) value *= factor;
    result.names.push_back(column.name);
    result.units.push_back(column.unit);
  }
  for (const TableColumn* column : choice.left()) result.others.push_back(column->name);
  return result;
}

void refuse_unless_rising(const NamedColumns& table, const std::string& file, const Location& named_at) {
  const std::vector<double>& values = table.values[0];
  if (values.size() < 2)
    throw InputError(named_at,
                     fmt::format("this needs two rows or more, but '{}' has {}", file, values.size()));
  const auto fault = std::ranges::adjacent_find(values, std::greater_equal());
  if (fault == values.end()) return;
  throw InputError(
      {file, table.lines[static_cast<std::size_t>(fault - values.begin()) + 1], 1},
      fmt::format("{:.9g} does not come after {:.9g} in the row before; the column '{}' must rise", fault[1],
                  fault[0], table.names[0].empty() ? "1" : table.names[0]));
}

NamedColumns read_time_record(const Options& keys, const std::string& unit, const Log& log) {
  ColumnRequest value{.unit = unit, .takes_last_one = !keys.has("column")};
  if (keys.has("column")) value.names = {keys.text("column").value};
  NamedColumns table =
      read_named_columns(keys.path("file"), keys.where("file"), {{{"time", "t"}, "s"}, value}, log);
  refuse_unless_rising(table, keys.path("file").native(), keys.where("file"));
  warn_of_gap_marks(table, keys.path("file").native(), log);
  // A name such as `level_cm`. Other endings may as well be a direction or a label.
  const std::string& name = table.names[1];
  const std::string ending =
      name.substr(name.rfind('_') == std::string::npos ? name.size() : name.rfind('_') + 1);
  constexpr std::array clear_units{"mm", "cm", "km", "ft", "deg", "kPa", "kN", "g", "gal"};
  if (!table.units[1].empty() || std::ranges::count(clear_units, ending) == 0) return table;
  table.units[1] = {ending, keys.where("file")};
  if (!is_convertible(ending, unit)) return table;
  for (double& number : table.values[1]) number *= read_unit(ending)->factor / read_unit(unit)->factor;
  return table;
}

}  // namespace sphagnum
