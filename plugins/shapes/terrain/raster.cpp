#include "raster.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <gdal_alg.h>
#include <ogr_srs_api.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <memory>

namespace sphagnum {
namespace {

constexpr double most_cells = 1e9;

/// It is never closed, since GDAL keeps its drivers.
void* open_gdal(const Location& where) {
  void* library = dlopen(SPHAGNUM_GDAL_LIBRARY, RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr)
    throw InputError(where, fmt::format("a terrain needs the library GDAL: {}; install it", dlerror()));
  return library;
}

/// One of GDAL's functions, within RasterReader.
#define GDAL_FUNCTION(name) reinterpret_cast<decltype(&(name))>(dlsym(library_, #name))

using GdalHandle = std::unique_ptr<void, std::function<void(void*)>>;

class RasterReader {
 public:
  RasterReader(const std::filesystem::path& path, const Location& named_at)
      : library_(open_gdal(named_at)), path_(path), named_at_(named_at) {
    // The library must not print. This holds for the present thread alone.
    GDAL_FUNCTION(CPLPushErrorHandler)(GDAL_FUNCTION(CPLQuietErrorHandler));
    GDAL_FUNCTION(GDALAllRegister)();
  }
  RasterReader(const RasterReader&) = delete;
  RasterReader& operator=(const RasterReader&) = delete;
  ~RasterReader() { GDAL_FUNCTION(CPLPopErrorHandler)(); }

  Raster read(const Log& log) {
    if (!std::filesystem::exists(path_)) refuse("does not exist; its path counts from the scene's file");
    const GdalHandle dataset = closing(GDAL_FUNCTION(GDALOpen)(path_.c_str(), GA_ReadOnly));
    check(dataset ? CE_None : CE_Failure);
    if (GDAL_FUNCTION(GDALGetRasterCount)(dataset.get()) == 0)
      refuse("has no band of heights; take one out with gdal_translate");
    columns_ = GDAL_FUNCTION(GDALGetRasterXSize)(dataset.get());
    rows_ = GDAL_FUNCTION(GDALGetRasterYSize)(dataset.get());
    if (static_cast<double>(columns_) * rows_ > most_cells)
      refuse(fmt::format("has {} x {} cells, and may have {:g}; crop it with gdal_translate", columns_, rows_,
                         most_cells));
    Raster raster{static_cast<std::size_t>(columns_), static_cast<std::size_t>(rows_)};
    // A plain picture has its first row at the top, and cells of one unit.
    if (GDAL_FUNCTION(GDALGetGeoTransform)(dataset.get(), raster.placement.data()) != CE_None)
      raster.placement = {0, 1, 0, static_cast<double>(rows_), 0, -1};
    if (OGRSpatialReferenceH system = GDAL_FUNCTION(GDALGetSpatialRef)(dataset.get())) {
      if (GDAL_FUNCTION(OSRIsGeographic)(system) != 0)
        refuse(
            "is in degrees of longitude and latitude; project it to metres, as with 'gdalwarp -t_srs' and "
            "its UTM zone");
      raster.metres_in_unit = GDAL_FUNCTION(OSRGetLinearUnits)(system, nullptr);
    }
    read_heights(GDAL_FUNCTION(GDALGetRasterBand)(dataset.get(), 1), raster, log);
    return raster;
  }

 private:
  [[noreturn]] void refuse(const std::string& why) const {
    throw InputError(named_at_, fmt::format("'{}' {}", path_.string(), why));
  }
  void check(CPLErr status) const {
    if (status > CE_Warning)
      refuse(fmt::format("cannot be read as a raster: {}", GDAL_FUNCTION(CPLGetLastErrorMsg)()));
  }
  void transfer(GDALRasterBandH band, GDALRWFlag way, void* values, GDALDataType type) const {
    check(GDAL_FUNCTION(GDALRasterIO)(band, way, 0, 0, columns_, rows_, values, columns_, rows_, type, 0, 0));
  }

  void read_heights(GDALRasterBandH band, Raster& raster, const Log& log) const {
    std::vector<double>& heights = raster.heights;
    heights.resize(raster.columns * raster.rows);
    std::vector<std::uint8_t> is_known(heights.size());
    transfer(band, GF_Read, heights.data(), GDT_Float64);
    transfer(GDAL_FUNCTION(GDALGetMaskBand)(band), GF_Read, is_known.data(), GDT_Byte);
    const double scale = GDAL_FUNCTION(GDALGetRasterScale)(band, nullptr);
    const double offset = GDAL_FUNCTION(GDALGetRasterOffset)(band, nullptr);
    for (std::size_t k = 0; k < heights.size(); ++k) {
      // Files that declare no such value often mark a gap with one of these.
      if (!(std::abs(heights[k]) < 1e30) || heights[k] == -9999) is_known[k] = 0;
      heights[k] = is_known[k] != 0 ? scale * heights[k] + offset : 0;
    }
    const auto missing = std::ranges::count(is_known, 0);
    if (missing == 0) return;
    if (missing == std::ssize(heights)) refuse("has only missing values");
    const auto first = static_cast<std::size_t>(std::ranges::find(is_known, 0) - is_known.begin());
    log(LogLevel::warning, fmt::format("{}: {} of the {} cells of '{}' have no value, the first in row {} "
                                       "and column {}; they are filled in from "
                                       "those around them",
                                       named_at_.text(), missing, heights.size(), path_.filename().string(),
                                       first / raster.columns + 1, first % raster.columns + 1));
    fill_gaps(heights, is_known);
  }

  void fill_gaps(std::vector<double>& heights, std::vector<std::uint8_t>& is_known) const {
    const auto in_memory = [&](void* values, GDALDataType type) {
      GdalHandle dataset = closing(GDAL_FUNCTION(GDALCreate)(GDAL_FUNCTION(GDALGetDriverByName)("MEM"), "",
                                                             columns_, rows_, 1, type, nullptr));
      check(dataset ? CE_None : CE_Failure);
      transfer(band_of(dataset), GF_Write, values, type);
      return dataset;
    };
    const GdalHandle values = in_memory(heights.data(), GDT_Float64);
    const GdalHandle mask = in_memory(is_known.data(), GDT_Byte);
    std::string no_files = "TEMP_FILE_DRIVER=MEM";
    std::array<char*, 2> options{no_files.data(), nullptr};
    check(GDAL_FUNCTION(GDALFillNodata)(band_of(values), band_of(mask), 0, 0, 0, options.data(), nullptr,
                                        nullptr));
    transfer(band_of(values), GF_Read, heights.data(), GDT_Float64);
  }
  GdalHandle closing(GDALDatasetH dataset) const {
    return {dataset, [this](void* open) { GDAL_FUNCTION(GDALClose)(open); }};
  }
  GDALRasterBandH band_of(const GdalHandle& dataset) const {
    return GDAL_FUNCTION(GDALGetRasterBand)(dataset.get(), 1);
  }

  void* library_;
  std::filesystem::path path_;
  Location named_at_;
  int columns_ = 0;
  int rows_ = 0;
};

#undef GDAL_FUNCTION

}  // namespace

Raster read_raster(const std::filesystem::path& path, const Location& named_at, const Log& log) {
  return RasterReader(path, named_at).read(log);
}

}  // namespace sphagnum
