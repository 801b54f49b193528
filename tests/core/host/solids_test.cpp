#include "hosted_scenes.hpp"

using namespace sphagnum;

namespace {

/// About the foot of the gate.
const Pose tilt{.pivot = {0.2}, .center = {0.2}, .acceleration = {-4}, .angular_acceleration = {0, 0, 40}};

}  // namespace

TEST_CASE("A wall that a host sets moving pushes as one with a scene's motion does") {
  const TemporaryFolder folder;
  Simulation expected = load_scene(tank_scene(R"(motion: {translation: ["-2 * max(t - 0.02, 0)^2", 0],
                             rotation: {center: [0.2, 0], angle: "20 * max(t - 0.02, 0)^2"}})",
                                              "  - force: {of: gate}\n"),
                                   {}, CodeForm::automatic, {.output_folder = folder.path()});
  Simulation tank = load_scene(tank_scene());
  for (Simulation* each : {&expected, &tank}) each->advance_to(0.02);
  const Load first = tank.force("gate");
  CHECK(first.force[0] == Approx(expected.force("gate").force[0]).epsilon(2e-3));
  CHECK(tank.force("gate").force == first.force);
  tank.set_motion("gate", tilt);
  for (Simulation* each : {&expected, &tank}) each->advance_to(0.07);
  expected.finish();

  CHECK(largest_difference(tank.read("gate", "position"), expected.read("gate", "position")) < 1e-7);
  CHECK(largest_difference(tank.read("water", "velocity"), expected.read("water", "velocity")) < 1e-3);
  auto table = read_table(folder / "force.csv");
  CHECK(tank.force("gate").force[0] == Approx(table["force_x"].back()).epsilon(1e-3));
  CHECK(tank.force("gate").torque[2] == Approx(table["torque"].back()).epsilon(1e-3));
  const Pose pose = tank.pose("gate");
  CHECK(pose.pivot[1] == Approx(0.1));
  CHECK(pose.center[0] == Approx(0.195 + 0.015 * std::cos(0.05) - 0.1 * std::sin(0.05)));
  CHECK(pose.angular_velocity[2] == Approx(2));
}

TEST_CASE("A body goes on freely from where a host puts it") {
  Simulation beads = load_beads();
  beads.advance_to(0.1);
  Pose pose = beads.pose("brick");
  pose.center = {1005, 2};
  pose.rotation = {{{0, -1, 0}, {1, 0, 0}, {0, 0, 1}}};
  pose.velocity = {0.5, -0.25};
  pose.angular_velocity = {0, 0, 1};
  beads.set_motion("brick", pose);
  CHECK(largest_difference(beads.read("brick", "position", {0}), {1005.05, 1.95}) < 1e-6);
  beads.advance_to(0.5);
  const double cosine = 0.05 * std::cos(0.4);
  const double sine = 0.05 * std::sin(0.4);
  CHECK(largest_difference(beads.read("brick", "position", {0}),
                           {1005.2 + cosine + sine, 1.9 + sine - cosine}) < 1e-6);
}

TEST_CASE("Snapshots hold what a host has done, and looking changes no bit") {
  Simulation tank = load_scene(tank_scene());
  tank.advance_to(0.01);
  const Snapshot untouched = tank.snapshot();
  tank.advance_to(0.03);
  const Numbers left_alone = water_of(tank);

  tank.restore(untouched);
  tank.force("gate");
  tank.set_motion("gate", tilt);
  tank.advance_to(0.02);
  tank.add_particles("water", {0.1, 0.15}, {{"velocity", {0, -1}}});
  const Snapshot changed = tank.snapshot();
  tank.advance_to(0.04);

  Simulation other = load_scene(tank_scene());
  other.restore(changed);
  other.advance_to(0.04);
  CHECK((state_of(other) == state_of(tank)));
  CHECK(other.force("gate").force == tank.force("gate").force);

  tank.restore(untouched);
  CHECK(tank.pose("gate").acceleration == Vector{});
  tank.on_step([](Simulation& self) {
    for (const std::string& field : self.fields("water")) self.read("water", field);
    self.force("gate");
    self.snapshot();
  });
  tank.advance_to(0.03);
  CHECK(water_of(tank) == left_alone);
}

TEST_CASE("A class with only the functions that Solids had in release 0.1 holds single bodies") {
  struct Released : Solids {
    void set_motion(Group& /*group*/, Motion /*motion*/, const Location& /*where*/) override {}
    bool moves(const Group& /*group*/) const override { return true; }
    Pose pose(const Group& /*group*/) const override { return tilt; }
    Inertia inertia(const Group& /*body*/) const override { return {.mass = 7}; }
    void watch_load(Group& /*solid*/) override {}
    Load load(const Group& /*solid*/) const override { return {}; }
  };
  const Released solids;
  const Group buoy(test_device(CodeForm::automatic), "buoy", GroupKind::body, 2, Scalar::float32);
  CHECK_FALSE(solids.holds_many(buoy));
  CHECK(solids.poses(buoy).at(0).center == tilt.center);
  CHECK(solids.inertias(buoy).at(0).mass == 7);
}
