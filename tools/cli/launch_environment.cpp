#include "launch_environment.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <string_view>

namespace sphagnum::cli {
namespace {

/// The names of one launcher's variables; null for those that it lacks.
struct LauncherVariables {
  const char* launcher;
  const char* index;
  const char* count;
  const char* count_on_node;
  /// Whether srun may be what set them, and so knows the count.
  bool may_be_srun = false;
};

/// Slurm is not among them: an MPI's launcher may start its daemons with srun, and its ranks then inherit
/// Slurm's variables for those.
constexpr std::array<LauncherVariables, 7> mpi_launchers{{
    {"Open MPI's mpirun", "OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", nullptr},
    {"MVAPICH's mpirun_rsh", "MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE", nullptr},
    {"a launcher with PMI (MPICH, Intel MPI, Cray or srun)", "PMI_RANK", "PMI_SIZE", nullptr, true},
    {"Cray's PALS", "PALS_RANKID", nullptr, "PALS_LOCAL_SIZE", true},
    {"MPICH's mpiexec", "PMI_ID", nullptr, "MPI_LOCALNRANKS"},
    {"Cray's aprun", "ALPS_APP_PE", nullptr, nullptr, true},
    {"a launcher with PMIx", "PMIX_RANK", nullptr, nullptr, true},
}};

std::optional<LaunchEnvironment> find_launcher() {
  // Only srun sets it. SLURM_NTASKS is also set for a plain command in an allocation.
  const std::optional<std::size_t> tasks = number_in("SLURM_STEP_NUM_TASKS");
  for (const LauncherVariables& variables : mpi_launchers) {
    const std::optional<std::size_t> index = number_in(variables.index);
    std::optional<std::size_t> count = number_in(variables.count);
    if (!index && !count) continue;
    const std::size_t least_count =
        std::max(index.value_or(0) + 1, number_in(variables.count_on_node).value_or(1));
    if (!count && variables.may_be_srun && tasks >= least_count) count = tasks;
    return LaunchEnvironment{variables.launcher, index.value_or(0), count, count.value_or(least_count)};
  }
  const std::size_t task = number_in("SLURM_PROCID").value_or(0);
  // With --pty, only the first task has the shell in which the command was typed.
  if (!tasks || (task == 0 && std::getenv("SLURM_PTY_PORT") != nullptr)) return {};
  return LaunchEnvironment{"Slurm's srun", task, tasks, *tasks, false};
}

}  // namespace

std::optional<std::size_t> number_in(const char* variable) {
  const char* text = variable != nullptr ? std::getenv(variable) : nullptr;
  if (text == nullptr || *text == '\0') return {};
  return std::strtoul(text, nullptr, 10);
}

std::optional<LaunchEnvironment> read_launch_environment() {
  const char* independent = std::getenv("SPHAGNUM_INDEPENDENT");
  if (independent != nullptr && std::string_view(independent) == "1") return {};
  std::optional<LaunchEnvironment> launch = find_launcher();
  if (launch && launch->count == 1) return {};
  return launch;
}

}  // namespace sphagnum::cli
