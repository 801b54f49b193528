#pragma once
#include <sphagnum/ranks.hpp>

namespace sphagnum::cli {

/// True unless a launcher says otherwise. It does not call MPI.
bool is_first_rank();

/// Holds MPI open, if a launcher such as mpirun has started several of this program. Otherwise MPI is never
/// called. It throws if there are several that cannot be joined, since each would run the whole scene.
class Launcher {
 public:
  Launcher();
  Launcher(const Launcher&) = delete;
  Launcher& operator=(const Launcher&) = delete;
  ~Launcher();

  const Ranks& ranks() const { return ranks_; }

 private:
  bool is_open_ = false;
  Ranks ranks_;
};

}  // namespace sphagnum::cli
