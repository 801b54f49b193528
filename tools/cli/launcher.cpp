#include "launcher.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <sphagnum/error.hpp>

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

bool is_first_rank() {
  for (const char* name : {"OMPI_COMM_WORLD_RANK", "PMI_RANK", "PMIX_RANK"}) {
    if (const char* index = std::getenv(name)) return std::string_view(index) == "0";
  }
  return true;
}

#ifdef SPHAGNUM_HAS_MPI

namespace {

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
  const std::size_t threads = cores.size() / ranks.count();
  setenv("POCL_MAX_PTHREAD_COUNT", std::to_string(std::max<std::size_t>(threads, 1)).c_str(), 0);
  if (threads == 0) return;
  cpu_set_t own{};
  for (std::size_t k = start_of_part(cores.size(), ranks.index(), ranks.count());
       k < start_of_part(cores.size(), ranks.index() + 1, ranks.count()); ++k)
    CPU_SET(cores[k], &own);
  sched_setaffinity(0, sizeof own, &own);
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
