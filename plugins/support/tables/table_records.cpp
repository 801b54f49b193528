#include <sphagnum/support/table_records.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <sphagnum/internal/limits.hpp>

namespace sphagnum {

std::string_view trim_cell(std::string_view text) {
  for (std::size_t before = 0; before != text.size();) {
    before = text.size();
    for (const std::string_view blank : {" ", "\t", "\xC2\xA0"}) {
      if (text.starts_with(blank)) text.remove_prefix(blank.size());
      if (text.ends_with(blank)) text.remove_suffix(blank.size());
    }
  }
  return text;
}

std::pair<std::string_view, std::string_view> split_bracket(std::string_view cell) {
  const std::size_t open = cell.find_last_of(cell.ends_with(']') ? '[' : '(');
  if (open == std::string_view::npos || !(cell.ends_with(')') || cell.ends_with(']'))) return {cell, {}};
  return {trim_cell(cell.substr(0, open)), trim_cell(cell.substr(open + 1, cell.size() - open - 2))};
}

Records::Records(Source file, char separator) : name_(file.name), rest_(file.text), separator_(separator) {
  if (rest_.starts_with("\xEF\xBB\xBF")) rest_.remove_prefix(3);
}

bool Records::next() {
  for (cells_.clear(); cells_.empty() && !rest_.empty();) read_row();
  return !cells_.empty();
}

Location Records::where(std::size_t cell) const {
  const auto before = cell < cells_.size() ? cells_[cell].data() - row_.data() : std::ssize(row_);
  return {std::string(name_), line_, static_cast<int>(before) + 1};
}

bool Records::ends_cell(char letter) const {
  return letter == separator_ || letter == '\n' || letter == '\r' || (separator_ == ' ' && letter == '\t');
}

void Records::skip_blanks() {
  while (rest_.starts_with(' ') || (rest_.starts_with('\t') && separator_ != '\t')) rest_.remove_prefix(1);
}

void Records::read_row() {
  line_ = next_line_;
  skip_blanks();
  const std::string_view start = rest_;
  while (!rest_.empty() && rest_[0] != '\n' && rest_[0] != '\r') {
    // A spreadsheet may save thousands of empty columns.
    if (const std::string_view cell = read_cell(); cells_.size() < limits::table_columns) {
      cells_.push_back(cell);
    } else if (!cell.empty()) {
      throw InputError(
          {std::string(name_), line_, 1},
          fmt::format("a table may have {} columns, and this line has more; write one row a line",
                      limits::table_columns));
    }
    if (rest_.starts_with(separator_)) rest_.remove_prefix(1);
    skip_blanks();
  }
  row_ = start.substr(0, start.size() - rest_.size());
  next_line_ += 1 + static_cast<int>(std::ranges::count(row_, '\n'));
  if (rest_.starts_with('\r')) rest_.remove_prefix(1);
  if (rest_.starts_with('\n')) rest_.remove_prefix(1);
  while (!cells_.empty() && cells_.back().empty()) cells_.pop_back();
}

std::string_view Records::read_cell() {
  if (rest_.starts_with('"')) {
    std::size_t close = rest_.find('"', 1);
    while (close != std::string_view::npos && rest_.substr(close).starts_with("\"\""))
      close = rest_.find('"', close + 2);
    std::size_t end = close == std::string_view::npos ? 0 : close + 1;
    while (separator_ != ' ' && rest_.substr(end).starts_with(' ')) ++end;
    // A quote that does not close at a cell's end is an ordinary character, and swallows no rows.
    if (end > 0 && (end == rest_.size() || ends_cell(rest_[end]))) {
      const std::string_view cell = rest_.substr(1, close - 1);
      rest_.remove_prefix(end);
      return trim_cell(cell);
    }
  }
  const std::string_view cell(rest_.begin(),
                              std::ranges::find_if(rest_, [&](char letter) { return ends_cell(letter); }));
  rest_.remove_prefix(cell.size());
  return trim_cell(cell);
}

}  // namespace sphagnum
