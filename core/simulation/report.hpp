#pragma once
#include <sphagnum/simulation.hpp>

namespace sphagnum {

constexpr const char* report_name = "run.json";

/// Replaces `run.json`, whole or not at all. `error` is the cause of a failure, or empty.
void write_report(const std::filesystem::path& path, const Context& context, const Statistics& statistics,
                  const std::string& status, const std::string& error);

struct EarlierReport {
  /// Empty if there is no report.
  std::string status;
  std::int64_t steps = 0;
};

EarlierReport read_report(const std::filesystem::path& folder);

}  // namespace sphagnum
