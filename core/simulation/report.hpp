#pragma once
#include <sphagnum/simulation.hpp>

#include "output/earlier_report.hpp"
#include "warnings.hpp"

namespace sphagnum {

/// What the report tells of a run besides its present state.
struct RunDescription {
  std::string scene_file;
  std::string scene_text;
  Warnings warnings;
};

/// Replaces `run.json`, whole or not at all. `error` is the cause of a failure, or empty.
void write_report(const std::filesystem::path& path, const Context& context,
                  const RunDescription& description, const Statistics& statistics, const std::string& status,
                  const std::string& error);

}  // namespace sphagnum
