#include "launcher.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <sphagnum/error.hpp>

#include "launch_environment.hpp"

#ifdef SPHAGNUM_HAS_MPI
#include <sched.h>

#include <sphagnum/mpi.hpp>
#endif

namespace sphagnum::cli {
namespace {

[[noreturn]] void refuse_launch(const LaunchEnvironment& launch, std::string_view cause,
                                std::string_view remedy) {
  throw InputError(
      {},
      fmt::format("{} has started {} processes, but {}, so each would run the whole scene. To split it, {}. "
                  "Or start one process. For independent runs, set SPHAGNUM_INDEPENDENT=1 and give each its "
                  "own --out",
                  launch.launcher, launch.count ? std::to_string(*launch.count) : "several", cause, remedy));
}

}  // namespace

bool is_first_rank() {
  const std::optional<LaunchEnvironment> launch = read_launch_environment();
  // Tasks that cannot be ranks are each on their own.
  return !launch || !launch->serves_mpi || launch->index == 0;
}

#ifdef SPHAGNUM_HAS_MPI

namespace {

/// Such as "Open MPI v4.1.4".
std::string mpi_library() {
  std::array<char, MPI_MAX_LIBRARY_VERSION_STRING> text{};
  int length = 0;
  MPI_Get_library_version(text.data(), &length);
  return {text.data(), std::strcspn(text.data(), ",\n")};
}

/// The threads that the user has asked PoCL for, under its old or new names; 0 for no wish.
std::size_t threads_of_user() {
  std::size_t threads = 0;
  for (const char* name : {"POCL_MAX_PTHREAD_COUNT", "POCL_CPU_MAX_CU_COUNT", "POCL_PTHREAD_MIN_THREADS",
                           "POCL_CPU_MIN_CU_COUNT"})
    threads = std::max(threads, number_in(name).value_or(0));
  return threads;
}

/// Deals out the cores that the launcher has given to several ranks alike. PoCL would start a thread for each
/// core of the node in every rank, and the system would let those crowd onto some cores while waiting ranks
/// hold others.
void share_cores() {
  cpu_set_t allowed{};
  // With more cores than a set holds, all count as allowed.
  if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) std::memset(&allowed, 0xff, sizeof allowed);
  std::vector<std::size_t> cores;
  for (std::size_t core = 0; core < CPU_SETSIZE; ++core) {
    if (CPU_ISSET(core, &allowed)) cores.push_back(core);
  }
  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm sharers = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  MPI_Comm_split(node, static_cast<int>(cores[0]), 0, &sharers);
  const Ranks ranks = ranks_of(sharers);
  MPI_Comm_free(&sharers);
  MPI_Comm_free(&node);
  const std::size_t wanted = threads_of_user();
  const std::size_t threads = cores.size() / ranks.count();
  // PoCL prefers the old name, so setting that would override a user's new one.
  if (std::getenv("POCL_CPU_MAX_CU_COUNT") == nullptr)
    setenv("POCL_MAX_PTHREAD_COUNT", std::to_string(std::max<std::size_t>(threads, 1)).c_str(), 0);
  // Nor may a rank be held to fewer cores than the user wants threads, or to others than PoCL binds them to.
  if (threads == 0 || wanted > threads || number_in("POCL_AFFINITY").value_or(0) != 0) return;
  cpu_set_t own{};
  for (std::size_t k = start_of_part(cores.size(), ranks.index(), ranks.count());
       k < start_of_part(cores.size(), ranks.index() + 1, ranks.count()); ++k)
    CPU_SET(cores[k], &own);
  sched_setaffinity(0, sizeof own, &own);
}

}  // namespace

Launcher::Launcher() {
  const std::optional<LaunchEnvironment> launch = read_launch_environment();
  if (!launch) return;
  if (!launch->serves_mpi) {
    refuse_launch(*launch, "without MPI (as --mpi=none does)",
                  fmt::format("use srun --mpi=pmix or --mpi=pmi2, or the mpirun of {}", mpi_library()));
  }
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  int count = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &count);
  // Under a launcher that it does not know, an MPI library takes each process for a launch of its own.
  if (count == 1 && launch->least_count > 1) {
    MPI_Finalize();
    refuse_launch(*launch, fmt::format("this build's {} cannot join them", mpi_library()),
                  "use the mpirun of that MPI, or build Sphagnum with the launcher's");
  }
  is_open_ = true;
  share_cores();
  ranks_ = ranks_of(MPI_COMM_WORLD);
}

Launcher::~Launcher() {
  if (!is_open_) return;
  // A launcher ends all ranks once one has failed, and the first must have had its say by then.
  MPI_Barrier(MPI_COMM_WORLD);
  ranks_ = {};
  MPI_Finalize();
}

#else

Launcher::Launcher() {
  const std::optional<LaunchEnvironment> launch = read_launch_environment();
  if (!launch || launch->least_count == 1) return;
  refuse_launch(*launch, "this build has no MPI",
                "build Sphagnum where MPI and Zoltan are installed (libopenmpi-dev, libtrilinos-zoltan-dev)");
}

Launcher::~Launcher() = default;

#endif

}  // namespace sphagnum::cli
