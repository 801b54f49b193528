#include "rim.hpp"

#include <algorithm>
#include <cmath>
#include <sphagnum/support/vectors.hpp>

namespace sphagnum {
namespace {

Rim::Site beside(Rim::Site site, std::size_t side) {
  site.at(side / 2) += side % 2 == 0 ? 1 : -1;
  return site;
}

/// The order in which shapes fill.
bool is_earlier(const Rim::Site& one, const Rim::Site& other) {
  return std::tie(one[2], one[1], one[0]) < std::tie(other[2], other[1], other[0]);
}

}  // namespace

Rim::Rim(const World& world, const Ranks& ranks, const Inside& inside, std::span<const Vector> points)
    : axes_(world.axes()), spacing_(*world.spacing) {
  const std::vector<Vector> firsts =
      ranks.join(std::vector(points.begin(), points.begin() + (points.empty() ? 0 : 1)));
  if (firsts.empty()) return;
  anchor_ = firsts[0];
  const auto is_off = [&](const Vector& point) {
    return length(point - center_of(site_of(point))) > 1e-3 * spacing_;
  };
  if (ranks.any(std::ranges::any_of(points, is_off))) return;
  is_on_lattice_ = true;

  std::vector<Site> sites(points.size());
  std::ranges::transform(points, sites.begin(), [&](const Vector& point) { return site_of(point); });
  if (!std::ranges::is_sorted(sites, is_earlier)) std::ranges::sort(sites, is_earlier);
  const std::vector<Site> outer = ranks.join(outermost(sites, inside));
  CellMap<double> shares;
  for (const Site& site : outer) {
    for (const Site& near : around(site)) {
      const auto [entry, is_new] = shares.try_emplace(near);
      if (!is_new) continue;
      CutCell cell = cut_cell(world, inside, center_of(near));
      entry->second = cell.share;
      if (cell.share > 0 && !cell.is_whole()) cells[near] = std::move(cell);
    }
  }
  for (const Site& site : outer) {
    for (std::size_t side = 0; shares.at(site) == 1 && side < 2 * axes_; ++side) {
      if (shares.at(beside(site, side)) > 0) continue;
      const Vector step = center_of(beside(site, side)) - center_of(site);
      sides.push_back({center_of(site) + 0.5 * step, step / length(step), spacing_ / 2});
    }
  }
}

std::vector<Rim::Site> Rim::outermost(const std::vector<Site>& sites, const Inside& inside) const {
  std::vector<Site> outer;
  // The neighbours on one side come in the sites' own order, so each search goes on from the last.
  std::array<std::size_t, 6> cursors{};
  for (const Site& site : sites) {
    for (std::size_t side = 0; side < 2 * axes_; ++side) {
      const Site wanted = beside(site, side);
      std::size_t& cursor = cursors.at(side);
      while (cursor < sites.size() && is_earlier(sites[cursor], wanted)) ++cursor;
      // A site that is inside but not here belongs to another rank.
      if ((cursor < sites.size() && sites[cursor] == wanted) || inside(center_of(wanted))) continue;
      outer.push_back(site);
      break;
    }
  }
  return outer;
}

Rim::Site Rim::site_of(const Vector& point) const {
  Site site{};
  for (std::size_t axis = 0; axis < axes_; ++axis)
    site.at(axis) = std::llround((point[axis] - anchor_[axis]) / spacing_);
  return site;
}

Vector Rim::center_of(const Site& site) const {
  Vector center = anchor_;
  for (std::size_t axis = 0; axis < axes_; ++axis)
    center[axis] += static_cast<double>(site.at(axis)) * spacing_;
  return center;
}

std::vector<Rim::Site> Rim::around(const Site& site) const {
  std::vector<Site> sites(axes_ == 2 ? 9 : 27, site);
  for (std::size_t k = 0; k < sites.size(); ++k) {
    for (std::size_t axis = 0, digits = k; axis < axes_; ++axis, digits /= 3)
      sites[k].at(axis) += static_cast<std::int64_t>(digits % 3) - 1;
  }
  return sites;
}

}  // namespace sphagnum
