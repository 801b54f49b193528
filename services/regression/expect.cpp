// Each column and each summary such as `last(...)` is replaced by a variable, which leaves a plain Formula.
#include "expect.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <sphagnum/internal/limits.hpp>

namespace sphagnum::regression {
namespace {

using Tables = std::map<std::string, Columns>;

constexpr std::string_view word_letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.";
constexpr double no_number = std::numeric_limits<double>::quiet_NaN();

[[noreturn]] void refuse_no_tables(const Location& where) {
  throw InputError(where, "the scene writes no table; add a stage such as '- totals: {name: totals}'");
}

[[noreturn]] void refuse_constant(const Location& where) {
  throw InputError(where, "this reads no table; name a column, such as totals.count");
}

/// Summaries are taken out, by recursion, before the formula's own limits can act.
void check_size(const Text& text) {
  int depth = 0;
  for (std::size_t k = 0; k < text.value.size(); ++k) {
    depth =
        std::max(0, depth + static_cast<int>(text.value[k] == '(') - static_cast<int>(text.value[k] == ')'));
    if (depth <= limits::formula_depth && k < limits::formula_bytes) continue;
    throw InputError(text.where, fmt::format("an expectation may have {} characters and {} levels; split it",
                                             limits::formula_bytes, limits::formula_depth));
  }
}

/// By the trapezoidal rule, since rows need not be evenly spaced.
double mean_over_time(const std::vector<double>& times, const std::vector<double>& values) {
  if (values.size() == 1) return values[0];
  double area = 0;
  for (std::size_t k = 1; k < values.size(); ++k)
    area += (times[k] - times[k - 1]) * (values[k] + values[k - 1]) / 2;
  return area / (times.back() - times.front());
}

double value_at(const std::vector<double>& times, const std::vector<double>& values, double time) {
  if (!(time >= times.front() && time <= times.back())) return no_number;
  const auto k = static_cast<std::size_t>(std::ranges::lower_bound(times, time) - times.begin());
  if (times[k] == time) return values[k];
  return std::lerp(values[k - 1], values[k], (time - times[k - 1]) / (times[k] - times[k - 1]));
}

/// The part of a formula from `begin` to `end`, evaluated for each row of the tables that it names.
class RowFormula {
 public:
  /// Without tables, any name passes for a column.
  RowFormula(const Text& text, std::size_t begin, std::size_t end, const Constants& constants,
             const Tables* tables)
      : text_(text), constants_(constants), tables_(tables), plain_{.where = text.where} {
    const std::string_view all = std::string_view(text.value).substr(0, end);
    while (begin < end) {
      const Location where = text.at(begin);
      plain_.runs.push_back({plain_.value.size(), where.line, where.column});
      std::size_t next = std::clamp(all.find_first_not_of(word_letters, begin), begin + 1, end);
      if (all[begin] == '#') next = std::min(all.find('\n', begin), end);
      const std::string word(all.substr(begin, next - begin));
      std::optional<std::string> replacement;
      if (is_identifier(word.substr(0, 1))) {
        const std::size_t after = all.find_first_not_of(' ', next);
        const bool is_call = after < end && all[after] == '(';
        replacement = is_call ? summary(word, begin, after, next, end) : column(word, where);
      }
      plain_.value += replacement.value_or(word);
      begin = next;
    }
    evaluate();
  }

  std::vector<double> times;
  /// One for each time.
  std::vector<double> values;
  bool reads_tables = false;

  /// Such as " at t = 0.1 s, where totals.count = 99".
  std::string describe(std::size_t row) const {
    std::vector<std::string> parts;
    for (const Variable& variable : variables_) {
      const std::string part = fmt::format("{} = {:.7g}", variable.spelling, variable.at(row));
      if (std::ranges::count(parts, part) == 0) parts.push_back(part);
    }
    return fmt::format("{}, where {}", table_.empty() ? "" : fmt::format(" at t = {:.9g} s", times[row]),
                       fmt::join(parts, ", "));
  }

 private:
  struct Variable {
    std::string spelling;
    /// A column, or one value for all rows.
    std::vector<double> numbers;
    double at(std::size_t row) const { return numbers[numbers.size() == 1 ? 0 : row]; }
  };

  std::string add(std::string spelling, std::vector<double> numbers) {
    reads_tables = true;
    variables_.push_back({std::move(spelling), std::move(numbers)});
    return fmt::format("_{}", variables_.size() - 1);
  }

  /// If the call at `begin` is a summary, it moves `next` past the closing bracket.
  std::optional<std::string> summary(const std::string& name, std::size_t begin, std::size_t bracket,
                                     std::size_t& next, std::size_t end) {
    std::vector<std::size_t> bounds{bracket};
    int depth = 1;
    for (std::size_t k = bracket + 1; k < end && depth > 0; ++k) {
      const char letter = text_.value[k];
      depth += static_cast<int>(letter == '(') - static_cast<int>(letter == ')');
      if (depth == 0 || (depth == 1 && letter == ',')) bounds.push_back(k);
    }
    const bool is_extreme = (name == "min" || name == "max") && bounds.size() == 2;
    if (!is_extreme && name != "first" && name != "last" && name != "mean" && name != "at") {
      if (name != "start" && name != "initial" && name != "end" && name != "final") return {};
      throw InputError(text_.at(begin), fmt::format("there is no {}(); write first(...) or last(...)", name));
    }
    if (depth > 0) throw InputError(text_.at(bracket), "this bracket is never closed; add ')'");
    if (bounds.size() != (name == "at" ? 3U : 2U)) {
      throw InputError(text_.at(begin),
                       fmt::format("write it as {}(FORMULA{})", name, name == "at" ? ", TIME" : ""));
    }
    const auto argument = [&](std::size_t k) {
      if (text_.value.find_first_not_of(' ', bounds[k] + 1) == bounds[k + 1])
        throw InputError(text_.at(bounds[k + 1]), "a formula is missing here");
      return RowFormula(text_, bounds[k] + 1, bounds[k + 1], constants_, tables_);
    };
    const RowFormula inner = argument(0);
    if (!inner.reads_tables) refuse_constant(text_.at(bracket + 1));
    const std::vector<double>& all = inner.values;
    double value = name == "first" ? all.front() : all.back();
    if (name == "mean") value = mean_over_time(inner.times, all);
    if (is_extreme) value = name == "min" ? std::ranges::min(all) : std::ranges::max(all);
    if (is_extreme && std::ranges::any_of(all, [](double each) { return std::isnan(each); }))
      value = no_number;
    if (name == "at") {
      const RowFormula time = argument(1);
      if (!time.table_.empty())
        throw InputError(text_.at(bounds[1] + 1), "at() needs one time, not a column");
      value = value_at(inner.times, all, time.values[0]);
    }
    next = bounds.back() + 1;
    return add(text_.value.substr(begin, next - begin), {value});
  }

  /// `TABLE.COLUMN`, or a `COLUMN` that only one table has.
  std::optional<std::string> column(const std::string& spelling, const Location& where) {
    if (constants_.values.contains(spelling) || spelling == "pi" || spelling == "dimensions") return {};
    if (tables_ == nullptr) return add(spelling, {0});
    if (spelling == "t" || spelling == "time") {
      time_variables_.push_back(variables_.size());
      return add(spelling, {});
    }
    std::vector<std::string> known;
    std::vector<std::string> owners;
    const std::string name = spelling.substr(spelling.rfind('.') + 1);
    for (const auto& [table, columns] : *tables_) {
      for (const auto& entry : columns) known.push_back(fmt::format("{}.{}", table, entry.first));
      if (columns.contains(name) && (spelling == name || spelling == fmt::format("{}.{}", table, name)))
        owners.push_back(table);
    }
    if (known.empty()) refuse_no_tables(where);
    if (owners.size() > 1) {
      throw InputError(where, fmt::format("several tables have '{0}'; write {1}.{0} or {2}.{0}", name,
                                          owners[0], owners[1]));
    }
    if (owners.empty()) {
      throw InputError(
          where, fmt::format("no table or parameter has '{}'; {}", spelling, suggestion(spelling, known)));
    }
    use_rows_of(owners[0], where);
    return add(spelling, tables_->at(owners[0]).at(name));
  }

  void use_rows_of(const std::string& table, const Location& where) {
    const std::vector<double>& its_times = tables_->at(table).at("time");
    if (its_times.empty()) throw Error(fmt::format("{}: the table '{}' has no rows", where.text(), table));
    if (!table_.empty() && its_times != times) {
      throw InputError(where,
                       fmt::format("'{}' and '{}' have rows at different times; give them one 'every', or "
                                   "take one value of each, as with last(...)",
                                   table_, table));
    }
    table_ = table;
    times = its_times;
  }

  void evaluate() {
    if (!time_variables_.empty() && table_.empty()) {
      if (tables_->empty()) refuse_no_tables(text_.where);
      use_rows_of(tables_->begin()->first, text_.where);
    }
    if (table_.empty()) times = {0};
    for (const std::size_t k : time_variables_) variables_[k].numbers = times;
    std::vector<std::string> names(variables_.size());
    std::vector<double> rows;
    for (std::size_t k = 0; k < variables_.size(); ++k) names[k] = fmt::format("_{}", k);
    for (std::size_t row = 0; row < times.size(); ++row) {
      for (const Variable& variable : variables_) rows.push_back(variable.at(row));
    }
    const Formula formula(plain_, constants_, names);
    if (formula.components() != 1) throw InputError(plain_.at(0), "this must be one number, not a vector");
    values = formula.evaluate(rows);
  }

  const Text& text_;
  const Constants& constants_;
  const Tables* tables_;
  Text plain_;
  std::vector<Variable> variables_;
  std::vector<std::size_t> time_variables_;
  /// The table whose rows it runs over, if any.
  std::string table_;
};

}  // namespace

void check_syntax(const Text& expectation, const Constants& constants) {
  check_size(expectation);
  if (!RowFormula(expectation, 0, expectation.value.size(), constants, nullptr).reads_tables)
    refuse_constant(expectation.where);
  if (expectation.value.find_first_of("<>=") == std::string::npos)
    throw InputError(expectation.where,
                     "this compares nothing; write a condition, such as totals.count == 100");
}

std::optional<std::string> breach_of(const Text& expectation, const Constants& constants,
                                     const Tables& tables) {
  const RowFormula formula(expectation, 0, expectation.value.size(), constants, &tables);
  for (std::size_t row = 0; row < formula.values.size(); ++row) {
    if (formula.values[row] == 1) continue;
    return fmt::format("{}: '{}' does not hold{}", expectation.where.text(), expectation.value,
                       formula.describe(row));
  }
  return {};
}

}  // namespace sphagnum::regression
