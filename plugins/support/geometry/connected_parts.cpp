#include <sphagnum/support/connected_parts.hpp>

#include <sphagnum/internal/slices.hpp>

namespace sphagnum {

ConnectedParts::ConnectedParts(const World& world, const Ranks& ranks, std::span<const HostVectors> positions)
    : world_(world), cell_(1.05 * *world.spacing) {
  std::vector<Run> own;
  std::vector<Seam> seams;
  for (const HostVectors& points : positions) {
    for (const Cells& cells : map_slices(
             {points.size()}, [&](const Slice& slice) { return cells_of(points, slice.first, slice.end); })) {
      own.insert(own.end(), cells.runs.begin(), cells.runs.end());
      seams.insert(seams.end(), cells.seams.begin(), cells.seams.end());
    }
  }
  runs_ = merged(ranks.join(merged(std::move(own))));
  for (const auto& [cell, image] : ranks.join(std::move(seams))) join(run_from(cell), run_from(image));
  for (std::size_t k = 0; k < runs_.size(); ++k) {
    for (const std::uint64_t step : {row, layer - row, layer, layer + row}) {
      for (std::size_t other = run_from(runs_[k].first + step - 1);
           other < runs_.size() && runs_[other].first <= runs_[k].last + step + 1; ++other)
        join(k, other);
    }
  }
  for (std::size_t run = 0; run < runs_.size(); ++run) runs_[run].parent = root(run);
}

std::vector<std::size_t> ConnectedParts::all() const {
  std::vector<std::size_t> roots;
  for (std::size_t run = 0; run < runs_.size(); ++run) {
    if (runs_[run].parent == run) roots.push_back(run);
  }
  return roots;
}

ConnectedParts::Cells ConnectedParts::cells_of(const HostVectors& points, std::size_t first,
                                               std::size_t end) const {
  Cells cells;
  std::vector<Run>& runs = cells.runs;
  for (std::size_t k = first; k < end; ++k) {
    const Vector point = points[k];
    const std::uint64_t cell = cell_of(point);
    if (runs.empty() || cell < runs.back().first || cell > runs.back().last + 1) runs.push_back({cell, cell});
    runs.back().last = std::max(runs.back().last, cell);
    for (std::size_t axis = 0; axis < world_.axes(); ++axis) {
      if (world_.period(axis) == 0 ||
          point[axis] + world_.origin.at(axis) > world_.periodic.min.at(axis) + cell_)
        continue;
      Vector image = point;
      image[axis] += world_.period(axis);
      cells.seams.push_back({cell, cell_of(image)});
    }
  }
  for (const auto& [cell, image] : cells.seams) runs.push_back({image, image});
  return cells;
}

std::vector<ConnectedParts::Run> ConnectedParts::merged(std::vector<Run> runs) {
  std::ranges::sort(runs, {}, &Run::first);
  std::vector<Run> fewest;
  for (const Run& run : runs) {
    if (fewest.empty() || run.first > fewest.back().last + 1)
      fewest.push_back({run.first, run.last, fewest.size()});
    fewest.back().last = std::max(fewest.back().last, run.last);
  }
  return fewest;
}

std::size_t ConnectedParts::run_from(std::uint64_t cell) const {
  return static_cast<std::size_t>(std::ranges::lower_bound(runs_, cell, {}, &Run::last) - runs_.begin());
}

std::size_t ConnectedParts::root(std::size_t run) {
  while (runs_[run].parent != run) run = runs_[run].parent = runs_[runs_[run].parent].parent;
  return run;
}

void ConnectedParts::join(std::size_t first, std::size_t second) {
  const std::size_t parent = root(second);
  runs_[root(first)].parent = parent;
}

}  // namespace sphagnum
