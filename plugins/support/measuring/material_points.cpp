#include <sphagnum/support/material_points.hpp>

#include <Eigen/Dense>
#include <sphagnum/support/cell_map.hpp>
#include <sphagnum/support/vectors.hpp>

namespace sphagnum {
namespace {

/// In spacings. From a face it takes in two rows.
constexpr double fitting_reach = 2.2;

/// The particles' places at the start, by id.
class RestShape {
 public:
  RestShape(const World& world, const Group& group, double reach) : reach_(reach) {
    const std::vector<Vector> rest = group.ranks.join(group.field("rest_position").read_vectors());
    const std::vector<double> ids = group.ranks.join(group.id().read());
    for (std::size_t k = 0; k < rest.size(); ++k)
      particles_[static_cast<std::size_t>(ids[k])] = rest[k] + world.origin;
    for (const auto& [id, place] : particles_) cells_[cell_of(place)].push_back(id);
  }

  const std::map<std::size_t, Vector>& particles() const { return particles_; }

  /// Those within the reach, or else the nearest.
  std::vector<std::size_t> near(const Vector& point) const {
    std::vector<std::size_t> ids;
    const CellIndex<> middle = cell_of(point);
    for (std::int64_t k = 0; k < 27; ++k) {
      const auto cell =
          cells_.find({middle[0] + k % 3 - 1, middle[1] + k / 3 % 3 - 1, middle[2] + k / 9 - 1});
      if (cell == cells_.end()) continue;
      std::ranges::copy_if(cell->second, std::back_inserter(ids),
                           [&](std::size_t id) { return length(particles_.at(id) - point) < reach_; });
    }
    if (!ids.empty() || particles_.empty()) return ids;
    return {std::ranges::min_element(particles_, {}, [&](const auto& entry) {
              return squared_length(entry.second - point);
            })->first};
  }

 private:
  CellIndex<> cell_of(const Vector& point) const {
    const auto number = [&](double part) { return std::llround(part / reach_); };
    return {number(point[0]), number(point[1]), number(point[2])};
  }

  double reach_;
  std::map<std::size_t, Vector> particles_;
  CellMap<std::vector<std::size_t>> cells_;
};

}  // namespace

MaterialPoints::MaterialPoints(const World& world, const Group& group, std::vector<Vector> points)
    : group_(group), points_(std::move(points)) {
  const double reach = fitting_reach * group.properties.at("own_spacing");
  const RestShape shape(world, group, reach);
  if (!shape.particles().empty()) id_count_ = shape.particles().rbegin()->first + 1;
  for (const Vector& point : points_) {
    std::vector<Share>& shares = shares_.emplace_back();
    std::vector<Eigen::Vector4d> bases;
    Eigen::Matrix4d moments = Eigen::Matrix4d::Zero();
    double nearest = std::numeric_limits<double>::infinity();
    for (const std::size_t id : shape.near(point)) {
      const Vector offset = (shape.particles().at(id) - point) / reach;
      const double weight = std::max(std::pow(1 - std::min(squared_length(offset), 1.0), 2), 1e-3);
      const Eigen::Vector4d& basis = bases.emplace_back(1, offset[0], offset[1], offset[2]);
      moments += weight * basis * basis.transpose();
      shares.push_back({id, weight});
      nearest = std::min(nearest, fitting_reach * length(offset));
    }
    // Where the particles span no slope, it is zero.
    moments.diagonal().tail<3>().array() += 1e-9 * moments(0, 0);
    const Eigen::Vector4d row = moments.ldlt().solve(Eigen::Vector4d::UnitX());
    for (std::size_t k = 0; k < shares.size(); ++k) shares[k].weight *= row.dot(bases[k]);
    distances_.push_back(nearest);
  }
}

std::vector<double> MaterialPoints::values(const Field& field) const {
  const auto width = static_cast<std::size_t>(field.components());
  const std::vector<double> own = field.read();
  const std::vector<double> ids = group_.id().read();
  std::vector<const double*> rows(id_count_);
  for (std::size_t k = 0; k < ids.size(); ++k) rows.at(static_cast<std::size_t>(ids[k])) = &own[k * width];
  std::vector<double> sums(points_.size() * width);
  std::vector<double> found(points_.size());
  for (std::size_t point = 0; point < points_.size(); ++point) {
    for (const auto& [id, weight] : shares_[point]) {
      if (rows[id] == nullptr) continue;
      ++found[point];
      for (std::size_t part = 0; part < width; ++part) sums[point * width + part] += weight * rows[id][part];
    }
  }
  sums = group_.ranks.sum(std::move(sums));
  found = group_.ranks.sum(std::move(found));
  for (std::size_t k = 0; k < sums.size(); ++k) {
    if (found[k / width] < static_cast<double>(shares_[k / width].size())) sums[k] = 0;
  }
  return sums;
}

std::vector<Vector> MaterialPoints::places() const {
  const std::vector<double> displacements = values(group_.field("displacement"));
  const auto axes = static_cast<std::size_t>(group_.dimensions());
  std::vector<Vector> moved = points_;
  for (std::size_t k = 0; k < displacements.size(); ++k) moved[k / axes].at(k % axes) += displacements[k];
  return moved;
}

}  // namespace sphagnum
