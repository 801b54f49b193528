#pragma once
// Reads the few columns of a table that a scene's key asks for.
#include <sphagnum/log.hpp>
#include <sphagnum/options.hpp>

namespace sphagnum {

struct ColumnRequest {
  /// The names that it may have, in any letter case. Each may go on with a unit, as `x_mm` does.
  std::vector<std::string> names;
  /// Its values are converted to this. If empty, they stay as they are.
  std::string unit;
  bool is_optional = false;
  /// Whether it is the one column of numbers that is left, if none has such a name.
  bool takes_last_one = false;
};

struct NamedColumns {
  /// One of each for every request. An optional column that is absent has no values.
  std::vector<std::vector<double>> values;
  /// As the table has them.
  std::vector<std::string> names;
  std::vector<Text> units;
  /// For each row, its line in the file.
  std::vector<int> lines;
  /// The names of the other columns of numbers.
  std::vector<std::string> others;
};

/// A table without a header has the columns in the order of the requests. A name that is a number is also
/// that column's, from 1.
NamedColumns read_named_columns(const std::filesystem::path& path, const Location& named_at,
                                const std::vector<ColumnRequest>& requests, const Log& log);

/// The times in the table `file` of some keys, in s and rising, and then their `column`, in `unit`.
NamedColumns read_time_record(const Options& keys, const std::string& unit, const Log& log);

/// Refuses a first column whose values do not rise, or that has fewer than two.
void refuse_unless_rising(const NamedColumns& table, const std::string& file, const Location& named_at);

}  // namespace sphagnum
