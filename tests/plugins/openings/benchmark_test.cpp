// Coarse versions of the validation cases, and the example scene.
#include <complex>
#include <numbers>

#include "opening_runs.hpp"

TEST_CASE("An open channel in 3-D stays level, and accounts for all its water") {
  const TemporaryFolder folder;
  const auto simulation = run_file(project_file("scenes/validation/open_channel_3d.yaml"), folder,
                                   {{"dp", "0.2 / 6"}, {"length", "0.6"}});
  for (const auto& [name, heights] : table_of(folder, "level")) {
    if (name.starts_with("height")) CHECK(misses(heights, {0.2}, 0.2 / 6 / 2) == 0);
  }
  check_balance(folder, "water");
  CHECK(table_of(folder, "inlet").at("mass_in").back() == Approx(3 * 1000 * 0.6 * 0.2 * 0.2).epsilon(0.02));
  // All the first water has gone, and no id came twice.
  const Numbers ids = by_id(simulation.group("water"), "id");
  CHECK(ids.front() >= 18 * 6 * 6);
  CHECK(std::ranges::adjacent_find(ids) == ids.end());
}

TEST_CASE("A cylinder in a channel at Re 20 has the drag of Schaefer and Turek") {
  const TemporaryFolder folder;
  run_file(project_file("scenes/validation/cylinder_channel.yaml"), folder,
           {{"peak", "0.3"}, {"length", "0.7"}, {"duration", "3"}});
  CHECK(mean_of(since(table_of(folder, "force"), "force_x", 2)) / (0.5 * 0.2 * 0.2 * 0.1) ==
        Approx(5.58).epsilon(0.08));
}

TEST_CASE("A cylinder in a channel at Re 100 sheds vortices at their Strouhal number") {
  const TemporaryFolder folder;
  run_file(project_file("scenes/validation/cylinder_channel.yaml"), folder,
           {{"length", "0.6"}, {"duration", "3.4"}});
  const Columns force = table_of(folder, "force");
  const Numbers times = since(force, "time", 2);
  const Numbers lifts = since(force, "force_y", 2);
  std::pair<double, double> strongest;
  for (int step = 100; step < 600; ++step) {
    const double frequency = step / 100.0;
    std::complex<double> sum;
    for (std::size_t k = 0; k < times.size(); ++k)
      sum += lifts[k] * std::polar(1.0, 2 * std::numbers::pi * frequency * times[k]);
    strongest = std::max(strongest, {std::abs(sum), frequency});
  }
  CHECK(strongest.second * 0.1 == Approx(0.3).epsilon(0.05));
  CHECK(mean_of(since(force, "force_x", 2)) / (0.5 * 0.1) == Approx(3.23).epsilon(0.08));
}

TEST_CASE("The river gives the same result in whatever order its stages are listed") {
  const TemporaryFolder folder;
  for (const std::string file : {"dye.yaml", "pier.obj"})
    std::filesystem::copy(project_file("scenes/" + file), folder / file);
  const std::string scene = sphagnum::read_file(project_file("scenes/river.yaml"));
  const std::size_t first = scene.find("\n  - ", scene.find("\nstages:"));
  const std::size_t end = scene.find("\n\ntest:");
  std::vector<std::string> stages;
  for (std::size_t at = first; at < end; at += stages.back().size())
    stages.push_back(scene.substr(at, std::min(scene.find("\n  - ", at + 1), end) - at));
  REQUIRE(stages.size() == 8);
  const auto check_order = [&](const std::string& options) {
    folder.write("river.yaml",
                 std::accumulate(stages.begin(), stages.end(), scene.substr(0, first)) + scene.substr(end));
    const Outcome outcome = shell(folder.path(), "sphagnum test river.yaml" + options);
    CAPTURE(stages, outcome.output);
    CHECK(outcome.status == 0);
  };
  check_order(" --update");
  // This swaps each two of them.
  std::ranges::reverse(stages);
  check_order("");
}
