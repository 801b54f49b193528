#pragma once
#include <mpi.h>

#include <span>
#include <vector>

namespace sphagnum {

/// Ranks::Transport::divide, by Zoltan's recursive coordinate bisection.
std::vector<double> bisect(MPI_Comm communicator, std::span<const double> points, int dimensions);

}  // namespace sphagnum
