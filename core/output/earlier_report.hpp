#pragma once
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace sphagnum {

constexpr const char* report_name = "run.json";

/// What the report of the run that a folder holds says of it.
struct EarlierReport {
  /// Empty if there is no report.
  std::string status;
  std::int64_t steps = 0;
  std::vector<std::string> warnings;
};

EarlierReport read_report(const std::filesystem::path& folder);

}  // namespace sphagnum
