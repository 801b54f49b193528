#include <sphagnum/sphagnum.h>

#include "hosted_scenes.hpp"

TEST_CASE("The C interface drives a simulation, and turns errors into statuses") {
  const TemporaryFolder folder;
  const char* choice = std::getenv("SPHAGNUM_TEST_DEVICE");
  const std::string options = "{parameters: {speed: 2}, output_folder: " + (folder / "out").string() +
                              ", device: '" + (choice != nullptr ? choice : "") + "'";
  SphagnumSimulation* beads = nullptr;
  CHECK(sphagnum_load_file("absent.yaml", nullptr, &beads) == SPHAGNUM_BAD_INPUT);
  CHECK_THAT(sphagnum_message(), says("absent.yaml"));
  CHECK(sphagnum_load_text("beads", beads_scene, "{devise: cpu}", &beads) == SPHAGNUM_BAD_INPUT);
  CHECK_THAT(sphagnum_message(), says("options:1:2: ") && says("did you mean 'device'?"));
  CHECK(sphagnum_step(beads) == SPHAGNUM_BAD_INPUT);
  CHECK_THAT(sphagnum_message(), says("'simulation' is null"));
  const auto ok = [](int status) {
    CAPTURE(sphagnum_message());
    REQUIRE(status == SPHAGNUM_OK);
  };

  ok(sphagnum_load_text("beads", beads_scene, (options + "}").c_str(), &beads));
  std::string log;
  ok(sphagnum_on_log(
      beads, [](int, const char* text, void* data) { *static_cast<std::string*>(data) += text; }, &log));
  CHECK_THAT(log, says("'label' is a new field that nothing reads"));
  ok(sphagnum_advance_to(beads, 0.1));
  SphagnumSnapshot* snapshot = nullptr;
  ok(sphagnum_snapshot(beads, &snapshot));

  const Numbers place{1002, 0};
  const Numbers velocity{-1, 0};
  std::vector<std::int64_t> ids{0, 1, 2};
  ok(sphagnum_remove_particles(beads, "beads", ids.data(), 3));
  ok(sphagnum_add_particles(beads, "beads", place.data(), 1, ids.data()));
  ok(sphagnum_write(beads, "beads", "velocity", ids.data(), 1, velocity.data(), 2));
  SphagnumPose pose{};
  ok(sphagnum_pose(beads, "brick", &pose));
  pose.velocity[1] = 0.5;
  ok(sphagnum_set_motion(beads, "brick", &pose));
  ok(sphagnum_advance_to(beads, 0.3));
  double step = 0.02;
  CHECK(sphagnum_set_parameter(beads, "neighbors", "radius", &step, 1) == SPHAGNUM_BAD_INPUT);
  ok(sphagnum_set_parameter(beads, "integrate", "time_step", &step, 1));
  ok(sphagnum_checkpoint(beads));

  Numbers values(4);
  CHECK(sphagnum_read(beads, "beads", "position", nullptr, 0, values.data(), 3) == SPHAGNUM_BAD_INPUT);
  CHECK_THAT(sphagnum_message(), says("must hold 4 numbers, not 3"));
  ok(sphagnum_read(beads, "beads", "position", nullptr, 0, values.data(), 4));
  CHECK(largest_difference(values, {1000.35, 0.65, 1001.8, 0}) < 1e-6);
  ok(sphagnum_ids(beads, "beads", ids.data(), 2));
  CHECK(ids == std::vector<std::int64_t>{3, 4, 2});
  SphagnumLoad load{};
  ok(sphagnum_force(beads, "brick", &load));
  CHECK(load.center[1] == Approx(0.2));
  sphagnum_destroy(beads);

  ok(sphagnum_load_text("beads", beads_scene, (options + ", resume: true}").c_str(), &beads));
  std::int64_t count = 0;
  ok(sphagnum_count(beads, "beads", &count));
  CHECK(count == 2);
  step = 0;
  ok(sphagnum_parameter(beads, "integrate", "time_step", &step, 1));
  CHECK(step == 0.02);
  ok(sphagnum_restore(beads, snapshot));
  sphagnum_destroy_snapshot(snapshot);
  ok(sphagnum_on_step(
      beads,
      [](SphagnumSimulation* self, void*) {
        std::int64_t steps = 0;
        if (sphagnum_steps(self, &steps) == SPHAGNUM_OK && steps == 5) sphagnum_cancel(self);
      },
      nullptr));
  CHECK(sphagnum_run(beads) == SPHAGNUM_CANCELLED);
  double time = 0;
  ok(sphagnum_time(beads, &time));
  CHECK(time == Approx(0.13));
  ok(sphagnum_run(beads));
  CHECK(sphagnum_step(beads) == SPHAGNUM_AT_END);
  CHECK(sphagnum_write(beads, "beads", "velocity", nullptr, 0, velocity.data(), 2) == SPHAGNUM_FAILED);
  sphagnum_destroy(beads);
}

TEST_CASE("The C interface reads a column of a table's latest row") {
  SphagnumSimulation* beads = nullptr;
  const std::string scene = std::string(beads_scene) + "  - totals: {of: beads}\n";
  REQUIRE(sphagnum_load_text("beads", scene.c_str(), nullptr, &beads) == SPHAGNUM_OK);
  CHECK(sphagnum_advance_to(beads, 0.1) == SPHAGNUM_OK);
  double height = 0;
  CHECK(sphagnum_latest_row(beads, "totals", "center_y", &height) == SPHAGNUM_OK);
  CHECK(height == Approx(0.15));
  CHECK(sphagnum_latest_row(beads, "totals", "center_z", &height) == SPHAGNUM_BAD_INPUT);
  CHECK_THAT(sphagnum_message(), says("no column 'center_z'; it has time, count"));
  sphagnum_destroy(beads);
}
