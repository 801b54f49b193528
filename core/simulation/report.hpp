#pragma once
#include <sphagnum/simulation.hpp>

#include "output/earlier_report.hpp"

namespace sphagnum {

/// Replaces `run.json`, whole or not at all. `error` is the cause of a failure, or empty.
void write_report(const std::filesystem::path& path, const Context& context, const Statistics& statistics,
                  const std::string& status, const std::string& error);

}  // namespace sphagnum
