#pragma once
// Runs on several ranks. Link sphagnum::mpi. No other header of the library includes MPI's.
#include <mpi.h>

#include <sphagnum/ranks.hpp>

namespace sphagnum {

/// For SimulationOptions::ranks. It is collective, and works on a duplicate of the communicator. MPI must be
/// initialised, and only the thread that steps the simulation calls it.
Ranks ranks_of(MPI_Comm communicator);

}  // namespace sphagnum
