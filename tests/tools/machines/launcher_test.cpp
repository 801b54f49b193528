// The variables that launchers set, without the launchers. tests/ranks has real launches.
#include "tools/run/project.hpp"

TEST_CASE("Processes that cannot be joined do not each run the whole scene") {
  const std::string variables = GENERATE(
      "SLURM_STEP_NUM_TASKS=4 SLURM_PROCID=0", "SLURM_STEP_NUM_TASKS=4 SLURM_PROCID=3 SLURM_PTY_PORT=1",
      "PMI_SIZE=2 PMI_RANK=0", "PMI_ID=0 MPI_LOCALNRANKS=2", "PALS_RANKID=0 PALS_LOCAL_SIZE=2",
      "PALS_RANKID=1 PALS_LOCAL_SIZE=1");
  const Project project;
  CHECK_THAT(project.expect(2, variables + " sphagnum run dam.yaml"),
             says("each would run the whole scene") && says("To split it") && says("SPHAGNUM_INDEPENDENT=1"));
  CHECK(!fs::exists(project / "out"));
}

TEST_CASE("A single task, a plain command in an allocation and an independent run all run") {
  const std::string variables = GENERATE(
      "SLURM_JOB_ID=7 SLURM_NTASKS=8 SLURM_PROCID=0", "SLURM_NTASKS=8 SLURM_STEP_NUM_TASKS=1 SLURM_PROCID=0",
      "SLURM_STEP_NUM_TASKS=4 SLURM_PROCID=0 SLURM_PTY_PORT=1",
      "PMI_SIZE=1 PMI_RANK=0 SLURM_STEP_NUM_TASKS=2", "PALS_RANKID=0 PALS_LOCAL_SIZE=1",
      "SPHAGNUM_INDEPENDENT=1 SLURM_STEP_NUM_TASKS=4 SLURM_PROCID=2",
      "SPHAGNUM_INDEPENDENT=1 PMI_SIZE=2 PMI_RANK=1");
  const Project project;
  project.expect(0, variables + " sphagnum run dam.yaml --steps 1");
  CHECK(project.report().at("steps") == 1);
}
