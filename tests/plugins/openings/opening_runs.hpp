#pragma once
#include <numeric>

#include "support/logged_scene.hpp"
#include "support/numbers.hpp"

using Columns = std::map<std::string, Numbers>;

/// Runs a scene file with these parameters, and leaves its output in `folder`.
inline sphagnum::Simulation run_file(const std::filesystem::path& scene, const TemporaryFolder& folder,
                                     const std::map<std::string, std::string>& parameters = {}) {
  sphagnum::Simulation simulation(
      test_plugins(), scene,
      {.parameters = parameters, .device = test_device(), .output_folder = folder / "out"});
  simulation.run();
  return simulation;
}

inline Columns table_of(const TemporaryFolder& folder, const std::string& name) {
  return read_table(folder / "out" / (name + ".csv"));
}

/// The values of a column from a time on.
inline Numbers since(const Columns& table, const std::string& column, double time) {
  const auto first = std::ranges::lower_bound(table.at("time"), time) - table.at("time").begin();
  return {table.at(column).begin() + first, table.at(column).end()};
}

inline double mean_of(const Numbers& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

/// In each row of `store`, a table of `totals`, what has passed the openings must be its change.
inline void check_balance(const TemporaryFolder& folder, const std::string& store) {
  const Columns totals = table_of(folder, store);
  for (const std::string amount : {"count", "mass"}) {
    Numbers expected(totals.at(amount).size(), totals.at(amount)[0]);
    for (const char* name : {"inlet", "outlet"}) {
      const Columns passed = table_of(folder, name);
      REQUIRE(passed.at("time") == totals.at("time"));
      for (std::size_t k = 0; k < expected.size(); ++k)
        expected[k] += passed.at(amount + "_in")[k] - passed.at(amount + "_out")[k];
    }
    // The totals' own sums are rounded.
    CHECK(largest_difference(totals.at(amount), expected) <=
          (amount == "mass" ? 1e-5 * std::ranges::max(expected) : 0));
  }
}
