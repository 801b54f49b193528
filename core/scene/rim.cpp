#include "rim.hpp"

#include <algorithm>
#include <cmath>
#include <sphagnum/internal/slices.hpp>
#include <sphagnum/internal/tiled_map.hpp>
#include <sphagnum/support/vectors.hpp>

namespace sphagnum {
namespace {

Rim::Site beside(const Rim::Site& site, std::size_t side) {
  const auto moved = [&](std::size_t axis) {
    return site[axis] + (side == 2 * axis) - (side == 2 * axis + 1);
  };
  return {moved(0), moved(1), moved(2)};
}

/// The order in which shapes fill.
bool is_earlier(const Rim::Site& one, const Rim::Site& other) {
  if (one[2] != other[2]) return one[2] < other[2];
  return one[1] != other[1] ? one[1] < other[1] : one[0] < other[0];
}

/// The sites of a row along x from a multiple of 64 on, with a bit for each.
struct Strip {
  static constexpr unsigned length_bits = 6;
  static constexpr std::size_t length = std::size_t{1} << length_bits;

  static CellIndex<> index_of(const Rim::Site& site) { return {site[0] >> length_bits, site[1], site[2]}; }
  static std::uint64_t bit_of(const Rim::Site& site) {
    return std::uint64_t{1} << static_cast<std::size_t>(site[0]) % length;
  }
  Rim::Site site_at(std::size_t place) const {
    return {index[0] * std::int64_t{length} + static_cast<std::int64_t>(place), index[1], index[2]};
  }

  CellIndex<> index{};
  /// The sites whose cells are to be cut, and those that turn out whole or empty.
  std::uint64_t wanted = 0;
  std::uint64_t whole = 0;
  std::uint64_t empty = 0;
};

void want_sites(TiledMap<Strip>& strips, const CellIndex<>& index, std::uint64_t bits) {
  Strip& strip = strips[index];
  strip.index = index;
  strip.wanted |= bits;
}

/// The sites and all that touch them, at a corner too. The set is widened along one axis after another.
TiledMap<Strip> strips_around(std::span<const Rim::Site> sites, std::size_t axes) {
  TiledMap<Strip> strips;
  for (const Rim::Site& site : sites) {
    for (const Rim::Site& near : {beside(site, 0), site, beside(site, 1)})
      want_sites(strips, Strip::index_of(near), Strip::bit_of(near));
  }
  for (std::size_t axis = 1; axis < axes; ++axis) {
    for (const Strip& strip : std::vector(strips.values().begin(), strips.values().end())) {
      want_sites(strips, beside(strip.index, 2 * axis), strip.wanted);
      want_sites(strips, beside(strip.index, 2 * axis + 1), strip.wanted);
    }
  }
  return strips;
}

}  // namespace

Rim::Rim(const World& world, const Ranks& ranks, const Inside& inside, bool allows_threads,
         std::span<const Vector> points)
    : allows_threads_(allows_threads), axes_(world.axes()), spacing_(*world.spacing) {
  const std::vector<Vector> firsts =
      ranks.join(std::vector(points.begin(), points.begin() + (points.empty() ? 0 : 1)));
  if (firsts.empty()) return;
  anchor_ = firsts[0];
  std::vector<Site> sites = large_vector<Site>(points.size());
  const auto place_and_test = [&](std::size_t k) {
    sites[k] = site_of(points[k]);
    return length(points[k] - center_of(sites[k])) > 1e-3 * spacing_;
  };
  if (ranks.any(find_index({points.size()}, place_and_test) < points.size())) return;
  is_on_lattice_ = true;

  const auto is_out_of_order = [&](std::size_t k) { return k > 0 && is_earlier(sites[k], sites[k - 1]); };
  if (find_index({sites.size()}, is_out_of_order) < sites.size()) std::ranges::sort(sites, is_earlier);
  cut_around(world, ranks.join(outermost(sites, inside)), inside);
}

std::vector<Rim::Site> Rim::outermost(const std::vector<Site>& sites, const Inside& inside) const {
  return concatenated(map_slices({sites.size(), allows_threads_}, [&](const Slice& slice) {
    std::vector<Site> outer;
    // The neighbours on one side come in the sites' own order, so each search goes on from the last.
    std::array<std::vector<Site>::const_iterator, 6> cursors;
    for (std::size_t side = 0; side < 2 * axes_; ++side)
      cursors.at(side) = std::ranges::lower_bound(sites, beside(sites[slice.first], side), is_earlier);
    for (std::size_t k = slice.first; k < slice.end; ++k) {
      for (std::size_t side = 0; side < 2 * axes_; ++side) {
        const Site wanted = beside(sites[k], side);
        auto& cursor = cursors.at(side);
        while (cursor != sites.end() && is_earlier(*cursor, wanted)) ++cursor;
        // A site that is inside but not here belongs to another rank.
        if ((cursor != sites.end() && !is_earlier(wanted, *cursor)) || inside(center_of(wanted))) continue;
        outer.push_back(sites[k]);
        break;
      }
    }
    return outer;
  }));
}

void Rim::cut_around(const World& world, const std::vector<Site>& outer, const Inside& inside) {
  using CutSite = std::pair<Site, CutCell>;
  TiledMap<Strip> strips = strips_around(outer, axes_);
  const auto cut_strip = [&](std::size_t k, std::vector<CutSite>& cut) {
    Strip& strip = strips.values()[k];
    for (std::size_t place = 0; place < Strip::length; ++place) {
      const Site site = strip.site_at(place);
      if ((strip.wanted & Strip::bit_of(site)) == 0) continue;
      CutCell cell = cut_cell(world, inside, center_of(site));
      if (cell.is_whole()) {
        strip.whole |= Strip::bit_of(site);
      } else if (cell.share > 0) {
        cut.emplace_back(site, std::move(cell));
      } else {
        strip.empty |= Strip::bit_of(site);
      }
    }
  };
  const SlicedLoop each_strip{
      .count = strips.values().size(), .allows_threads = allows_threads_, .slice_length = 256};
  for (CutSite& cut : collect_items<CutSite>(each_strip, cut_strip)) cells.insert(std::move(cut));

  const auto is_among = [&](std::uint64_t Strip::* kind, const Site& site) {
    return (strips.find(Strip::index_of(site))->*kind & Strip::bit_of(site)) != 0;
  };
  sides = collect_items<Facet>({outer.size()}, [&](std::size_t k, std::vector<Facet>& found) {
    const Site& site = outer[k];
    if (!is_among(&Strip::whole, site)) return;
    for (std::size_t side = 0; side < 2 * axes_; ++side) {
      if (!is_among(&Strip::empty, beside(site, side))) continue;
      const Vector step = center_of(beside(site, side)) - center_of(site);
      found.push_back({center_of(site) + 0.5 * step, step / length(step), spacing_ / 2});
    }
  });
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
