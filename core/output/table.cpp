#include <fmt/format.h>
#include <fmt/ranges.h>

#include <sphagnum/output_folder.hpp>

namespace sphagnum {

Table::Table(OutputFolder& output, const std::string& name, const std::vector<std::string>& columns)
    : file_(output.is_open() ? &output.add_growing(name, fmt::format("time,{}\n", fmt::join(columns, ",")))
                             : nullptr),
      latest_(&output.latest_rows_[name].values) {
  std::vector<std::string>& names = output.latest_rows_[name].columns = {"time"};
  names.insert(names.end(), columns.begin(), columns.end());
}

void Table::add_row(double time, std::span<const double> values) {
  if (file_ != nullptr) file_->append(fmt::format("{},{}\n", time, fmt::join(values, ",")));
  latest_->assign(1, time);
  latest_->insert(latest_->end(), values.begin(), values.end());
}

TableRow OutputFolder::latest_row(const std::string& name) const {
  TableRow row;
  const auto found = latest_rows_.find(name);
  if (found == latest_rows_.end() || found->second.values.size() != found->second.columns.size()) return row;
  for (const std::string& column : found->second.columns)
    row.emplace_back(column, found->second.values[row.size()]);
  return row;
}

void OutputFolder::keep_latest_rows(const State& state) {
  for (auto& [name, row] : latest_rows_) {
    if (state.is_restoring()) row.values.clear();
    if (state.is_restoring() ? state.has(name) : !row.values.empty()) state.keep(name, row.values);
  }
}

}  // namespace sphagnum
