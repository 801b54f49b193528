#pragma once
// What a launcher, such as mpirun or srun, tells a process through its environment.
#include <cstddef>
#include <optional>
#include <string>

namespace sphagnum::cli {

struct LaunchEnvironment {
  /// For messages, such as "Slurm's srun".
  std::string launcher;
  std::size_t index = 0;
  /// The processes of the launch. PMIx and Cray's PALS do not tell.
  std::optional<std::size_t> count;
  /// What the variables prove: `count`, where that is known.
  std::size_t least_count = 1;
  /// Whether the launcher lets an MPI library find the other processes.
  bool serves_mpi = true;
};

/// The value of an environment variable; nothing if it is unset or empty, or `variable` is null.
std::optional<std::size_t> number_in(const char* variable);

/// Nothing if this process is certainly alone, or the user has asked for independent runs.
std::optional<LaunchEnvironment> read_launch_environment();

}  // namespace sphagnum::cli
