#pragma once
#include <sphagnum/log.hpp>
#include <sphagnum/options.hpp>

namespace sphagnum {

/// A grid of heights, in the file's own units.
struct Raster {
  std::size_t columns = 0;
  std::size_t rows = 0;
  /// At the cells' centres, row after row.
  std::vector<double> heights;
  /// GDAL's geotransform. The corner of the cell (column, row) is at x = [0] + [1] column + [2] row, and at
  /// y = [3] + [4] column + [5] row.
  std::array<double, 6> placement{};
  /// The metres in one of the map's units, if the file tells.
  std::optional<double> metres_in_unit;
};

/// The first band of any raster that GDAL reads. Missing values are filled in from those around them, with a
/// warning.
Raster read_raster(const std::filesystem::path& path, const Location& named_at, const Log& log);

}  // namespace sphagnum
