#pragma once
#include <algorithm>
#include <sphagnum/internal/host_vectors.hpp>
#include <sphagnum/world.hpp>

namespace sphagnum {

/// The connected parts of a set of particles. They fall into cells a little wider than the spacing, and cells
/// that touch are connected. Runs of cells along x are joined as wholes, which keeps it quick for millions.
class ConnectedParts {
 public:
  /// Collective.
  ConnectedParts(const World& world, const Ranks& ranks, std::span<const HostVectors> positions);

  /// The numbers that stand for all parts, on any rank, in rising order.
  std::vector<std::size_t> all() const;
  /// `run` is a guess at the run of cells that holds the point, and is corrected.
  std::size_t part_of(const Vector& point, std::size_t& run) const {
    const std::uint64_t cell = cell_of(point);
    if (cell < runs_[run].first || cell > runs_[run].last) run = run_from(cell);
    return runs_[run].parent;
  }
  /// The part that has a particle in the cell of any point, if one has.
  std::optional<std::size_t> part_at(const Vector& point) const {
    const std::uint64_t cell = cell_of(point);
    const std::size_t run = run_from(cell);
    return run < runs_.size() && runs_[run].first <= cell ? std::optional(runs_[run].parent) : std::nullopt;
  }

 private:
  struct Run {
    std::uint64_t first;
    std::uint64_t last;
    std::size_t parent = 0;
  };
  /// A cell at a periodic edge, and its image beyond the other edge.
  using Seam = std::array<std::uint64_t, 2>;
  struct Cells {
    /// In any order, and they may overlap.
    std::vector<Run> runs;
    std::vector<Seam> seams;
  };
  static constexpr std::uint64_t row = std::uint64_t{1} << 21U;
  static constexpr std::uint64_t layer = row * row;

  Cells cells_of(const HostVectors& points, std::size_t first, std::size_t end) const;
  /// The same cells in the fewest runs, in order. Each run is its own parent.
  static std::vector<Run> merged(std::vector<Run> runs);
  std::uint64_t cell_of(const Vector& point) const {
    std::uint64_t cell = 0;
    for (std::size_t axis = world_.axes(); axis-- > 0;)
      cell =
          cell * row + static_cast<std::uint64_t>(std::clamp(point[axis] / cell_ + 0x1p20, 2.0, 0x1p21 - 3));
    return cell;
  }
  std::size_t run_from(std::uint64_t cell) const;
  std::size_t root(std::size_t run);
  void join(std::size_t first, std::size_t second);

  const World& world_;
  double cell_;
  std::vector<Run> runs_;
};

}  // namespace sphagnum
