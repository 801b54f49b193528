// The validation command, on cases that are coarse enough for a test.
#include "readings.hpp"

namespace {

Outcome validate(const TemporaryFolder& folder, const std::string& arguments) {
  return shell(
      folder.path(),
      fmt::format(
          R"sh(python3 -B '{}' --command "$(command -v sphagnum)" --device "$SPHAGNUM_TEST_DEVICE" {})sh",
          project_file("tools/validation").string(), arguments));
}

}  // namespace

TEST_CASE("Still water keeps its pressures, forces and level for ten seconds, as its sensors see them") {
  const TemporaryFolder folder;
  const std::string choice = "still_water_2d_chamfered --spacing 0.05";
  REQUIRE(validate(folder, choice + " --run-only").status == 0);
  const Outcome good = validate(folder, choice + " --compare-only");
  CHECK(good.status == 0);
  CHECK_THAT(good.output, says("still_water_2d_chamfered: passed"));

  folder.write("out/validation/still_water_2d_chamfered/0.05/level.csv", "time,height\n0,0.53\n10,0.53\n");
  const Outcome high = validate(folder, choice + " --compare-only");
  CHECK(high.status == 1);
  CHECK_THAT(high.output, says("**0.6, missed**") && says("FAILED: Level at 0.05\n"));

  // A run that is refused must not pass on the tables of the one before.
  const Outcome refused = validate(folder, choice + " --set depht=1");
  CHECK(refused.status == 1);
  CHECK_THAT(refused.output, says("no parameter 'depht'") && says("there is no run"));
}

TEST_CASE("Validation skips a case that lacks its measured data, and refuses an unknown one") {
  const TemporaryFolder folder;
  const Outcome skipped = validate(folder, "dam_break_on_box --data .");
  CHECK(skipped.status == 0);
  CHECK_THAT(skipped.output, says("skipped: needs --data with spheric02_height.csv"));
  CHECK(validate(folder, "no_such_case").status == 2);
}
