#include <sphagnum/internal/launching.hpp>

#include "support/numbers.hpp"
#include "support/scenes.hpp"

using namespace sphagnum;

namespace {

/// Where the water and the raft are after some list builds, with particles come and gone.
Numbers flume_state(const Device& device) {
  const TemporaryFolder folder;
  Simulation simulation(
      test_plugins(), project_file("tests/formats/flume.yaml"),
      {.parameters = {{"length", "2"}, {"depth", "0.2"}}, .device = device, .output_folder = folder.path()});
  simulation.run();
  REQUIRE(simulation.statistics().list_builds > 2);
  Numbers state = by_id(simulation.group("water"), "velocity");
  std::ranges::copy(by_id(simulation.group("raft"), "position"), std::back_inserter(state));
  return state;
}

}  // namespace

TEST_CASE("No launch size changes a bit") {
  const Device& device = test_device(BOTH_FORMS());
  LaunchSizes& sizes = launch_sizes(device);
  const LaunchSizes usual = sizes;
  const Numbers expected = flume_state(device);
  for (const bool is_least : {true, false}) {
    for (const TunableSize& size : tunable_sizes(device))
      sizes.*size.member = is_least ? size.candidates.front() : size.candidates.back();
    CAPTURE(is_least);
    CHECK((flume_state(device) == expected));
  }
  sizes = usual;
}
