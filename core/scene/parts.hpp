#pragma once
// Filling a group in parts, so that no rank ever holds all of it.
#include "population.hpp"

namespace sphagnum {

/// Solids are surfaces, and so small beside a fluid; their inertia, contacts and openings need them whole.
bool is_filled_in_parts(const Context& context, const Group& group, const Region& region);

Box box_around(std::span<const Vector> points);

/// The points that one shape gave, as a stretch of a longer list.
struct PointRun {
  std::size_t first;
  std::size_t count;
  Box box;
};

/// At least those of the other ranks' `offered` points, which come in `runs`, that are within `distance` of
/// one of `own`. Collective.
std::vector<Vector> points_of_others(const Context& context, std::span<const Vector> offered,
                                     std::span<const PointRun> runs, std::span<const Vector> own,
                                     double distance);

/// Notes with each particle which of its group's shapes it comes from.
void note_shape(Shape::Particles& particles, std::size_t shape);
/// Turns those notes into the ids that the particles have on one rank. Collective.
void number_part(const Ranks& ranks, Filling& filling, std::size_t shapes);

/// Ends the loading: from now on every group is split, and each rank has the particles of one box. It refuses
/// ranks whose scenes, by their `record`, or whose kernels differ.
void partition_groups(Context& context, const Scene& scene, const std::string& record);

}  // namespace sphagnum
