#pragma once
#include <fmt/format.h>

#include "numbers.hpp"
#include "scenes.hpp"

/// The tables of a scene of the project, with other parameters.
struct CommandRun {
  CommandRun(const std::string& scene, const std::string& options) {
    const Outcome outcome =
        shell(folder.path(), fmt::format(R"(sphagnum run '{}' --device "$SPHAGNUM_TEST_DEVICE" --out . {})",
                                         project_file("scenes/" + scene).string(), options));
    INFO(outcome.output);
    REQUIRE(outcome.status == 0);
  }
  Numbers column(const std::string& table, const std::string& name) const {
    return read_table(folder / (table + ".csv")).at(name);
  }

  TemporaryFolder folder;
};
