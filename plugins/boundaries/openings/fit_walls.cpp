#include "fit_walls.hpp"

#include <algorithm>
#include <sphagnum/open_boundary.hpp>

#include <sphagnum/support/vectors.hpp>

namespace sphagnum {
namespace {

struct FixedWall {
  Group* group;
  std::vector<Vector> positions;
  std::vector<std::uint32_t> kept;
  /// The particles that are to be repeated, and where.
  std::vector<std::uint32_t> originals;
  std::vector<Vector> repeats;
};

std::vector<bool> open_columns(const Context& context, const Face& face,
                               const std::vector<FixedWall>& walls) {
  std::vector<bool> is_open(face.columns());
  for (std::size_t column = 0; column < face.columns(); ++column) {
    const Vector front = face.point(column, 0.5) + context.world.origin;
    is_open[column] = face.holds(column) && std::ranges::none_of(walls, [&](const FixedWall& wall) {
                        return context.region(*wall.group).contains(front);
                      });
  }
  for (const FixedWall& wall : walls) {
    for (const Vector& position : wall.positions) {
      const Vector local = face.local(position);
      if (local[0] > 0.25 && local[0] < 1.25)
        face.for_columns_near(local, [&](std::size_t column) { is_open[column] = false; });
    }
  }
  return is_open;
}

void rebuild(FixedWall& wall) {
  Group& group = *wall.group;
  if (!wall.originals.empty()) {
    copy_particles(group, Array(group.device(), wall.originals), group);
    wall.positions.insert(wall.positions.end(), wall.repeats.begin(), wall.repeats.end());
    group.position().write_vectors(wall.positions);
    for (std::size_t k = group.size() - wall.repeats.size(); k < group.size(); ++k)
      wall.kept.push_back(static_cast<std::uint32_t>(k));
  }
  if (wall.kept.size() < group.size()) group.select(Array(group.device(), wall.kept));
}

}  // namespace

std::vector<std::size_t> fit_walls(const Context& context, const Face& face) {
  std::vector<FixedWall> walls;
  for (Group* group : context.of_kind(GroupKind::wall)) {
    if (!context.solids().moves(*group)) walls.push_back({group, group->position().read_vectors()});
  }
  const std::vector<bool> is_open = open_columns(context, face, walls);
  struct Last {
    FixedWall* wall = nullptr;
    std::uint32_t index = 0;
    double ahead = 1.25;
  };
  std::vector<Last> lasts(face.columns());
  for (FixedWall& wall : walls) {
    for (std::uint32_t k = 0; k < wall.positions.size(); ++k) {
      const Vector local = face.local(wall.positions[k]);
      const std::optional<std::size_t> column = face.column_of(local);
      const bool is_near = column && local[0] > -face.depth();
      if (is_near && is_open[*column] && local[0] <= 0.25) continue;
      wall.kept.push_back(k);
      if (!is_near) continue;
      // All columns that it closes, so that a slanting wall leaves no gap beside the open ones.
      face.for_columns_near(local, [&](std::size_t closed) {
        if (!is_open[closed] && local[0] < lasts[closed].ahead) lasts[closed] = {&wall, k, local[0]};
      });
    }
  }
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < face.columns(); ++column) {
    if (is_open[column]) columns.push_back(column);
    const auto& [wall, index, ahead] = lasts[column];
    for (int layer = 1; wall != nullptr && ahead - layer > -face.depth(); ++layer) {
      wall->originals.push_back(index);
      wall->repeats.push_back(face.point(column, ahead - layer));
    }
  }
  std::ranges::for_each(walls, rebuild);
  return columns;
}

}  // namespace sphagnum
