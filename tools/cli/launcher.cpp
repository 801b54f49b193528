#include "launcher.hpp"

#include <algorithm>
#include <cstdlib>
#include <sphagnum/error.hpp>
#include <thread>

#ifdef SPHAGNUM_HAS_MPI
#include <sched.h>

#include <sphagnum/mpi.hpp>
#endif

namespace sphagnum::cli {
namespace {

/// By the variables of Open MPI; of MPICH, Intel MPI and Slurm's PMI-2; and of PMIx, which does not give a
/// count.
bool is_one_of_several() {
  for (const char* name : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE"}) {
    if (const char* count = std::getenv(name)) return std::string_view(count) != "1";
  }
  if (std::getenv("PMIX_RANK") == nullptr) return false;
  // Slurm sets it for a lone task too, such as an interactive shell.
  const char* tasks = std::getenv("SLURM_STEP_NUM_TASKS");
  return tasks == nullptr || std::string_view(tasks) != "1";
}

}  // namespace

#ifdef SPHAGNUM_HAS_MPI

namespace {

/// PoCL would start a thread for each of the node's cores, in every rank.
void share_cores() {
  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  int ranks = 1;
  MPI_Comm_size(node, &ranks);
  cpu_set_t own{};
  cpu_set_t all{};
  sched_getaffinity(0, sizeof own, &own);
  MPI_Allreduce(&own, &all, sizeof own, MPI_BYTE, MPI_BOR, node);
  MPI_Comm_free(&node);
  const int threads = std::max(std::min(CPU_COUNT(&own), CPU_COUNT(&all) / ranks), 1);
  setenv("POCL_MAX_PTHREAD_COUNT", std::to_string(threads).c_str(), 0);
}

}  // namespace

Launcher::Launcher() : is_open_(is_one_of_several()) {
  if (!is_open_) return;
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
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

Launcher::Launcher() : is_open_(is_one_of_several()) {
  if (!is_open_) return;
  throw InputError(
      {},
      "this build has no MPI, so it cannot run on several ranks; build it where MPI and Zoltan are "
      "installed (libopenmpi-dev, libtrilinos-zoltan-dev)");
}

Launcher::~Launcher() = default;

#endif

}  // namespace sphagnum::cli
