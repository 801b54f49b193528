#include "bisection.hpp"

#include <zoltan.h>

#include <algorithm>
#include <memory>
#include <sphagnum/error.hpp>

namespace sphagnum {
namespace {

struct Sample {
  std::span<const double> points;
  int dimensions;
  int rank = 0;

  std::size_t width() const { return static_cast<std::size_t>(dimensions) + 1; }
  std::size_t size() const { return points.size() / width(); }
};

const Sample& sample_of(void* data, int* status) {
  *status = ZOLTAN_OK;
  return *static_cast<const Sample*>(data);
}

int count_points(void* data, int* status) { return static_cast<int>(sample_of(data, status).size()); }
int count_dimensions(void* data, int* status) { return sample_of(data, status).dimensions; }

/// A point's global id is its rank and its index.
void list_points(void* data, int, int, ZOLTAN_ID_PTR ids, ZOLTAN_ID_PTR, int, float* weights, int* status) {
  const Sample& sample = sample_of(data, status);
  for (std::size_t k = 0; k < sample.size(); ++k) {
    ids[2 * k] = static_cast<ZOLTAN_ID_TYPE>(sample.rank);
    ids[2 * k + 1] = static_cast<ZOLTAN_ID_TYPE>(k);
    weights[k] = static_cast<float>(sample.points[(k + 1) * sample.width() - 1]);
  }
}

void place_point(void* data, int, int, ZOLTAN_ID_PTR id, ZOLTAN_ID_PTR, double* place, int* status) {
  const Sample& sample = sample_of(data, status);
  std::copy_n(&sample.points[id[1] * sample.width()], sample.dimensions, place);
}

void check_zoltan(int status) {
  if (status != ZOLTAN_OK && status != ZOLTAN_WARN) throw Error("Zoltan could not divide the particles");
}

}  // namespace

std::vector<double> bisect(MPI_Comm communicator, std::span<const double> points, int dimensions) {
  Sample sample{points, dimensions};
  MPI_Comm_rank(communicator, &sample.rank);
  float version = 0;
  check_zoltan(Zoltan_Initialize(0, nullptr, &version));
  const auto destroy = [](Zoltan_Struct* ended) { Zoltan_Destroy(&ended); };
  const std::unique_ptr<Zoltan_Struct, decltype(destroy)> zoltan(Zoltan_Create(communicator));
  // Only the cuts are wanted. They fall between the planes of a lattice, so that particles at rest stay put.
  for (const auto& [name, value] : {std::pair{"DEBUG_LEVEL", "0"},
                                    {"LB_METHOD", "RCB"},
                                    {"NUM_GID_ENTRIES", "2"},
                                    {"NUM_LID_ENTRIES", "0"},
                                    {"OBJ_WEIGHT_DIM", "1"},
                                    {"RETURN_LISTS", "NONE"},
                                    {"KEEP_CUTS", "1"},
                                    {"REMAP", "0"},
                                    {"AVERAGE_CUTS", "1"},
                                    {"RCB_RECTILINEAR_BLOCKS", "1"},
                                    {"RCB_RECOMPUTE_BOX", "1"},
                                    {"CHECK_GEOM", "0"},
                                    {"IMBALANCE_TOL", "1e9"}})
    check_zoltan(Zoltan_Set_Param(zoltan.get(), name, value));
  Zoltan_Set_Num_Obj_Fn(zoltan.get(), count_points, &sample);
  Zoltan_Set_Obj_List_Fn(zoltan.get(), list_points, &sample);
  Zoltan_Set_Num_Geom_Fn(zoltan.get(), count_dimensions, &sample);
  Zoltan_Set_Geom_Fn(zoltan.get(), place_point, &sample);
  int number = 0;
  ZOLTAN_ID_PTR no_ids = nullptr;
  int* no_parts = nullptr;
  check_zoltan(Zoltan_LB_Partition(zoltan.get(), &number, &number, &number, &number, &no_ids, &no_ids, &no_parts,
                                   &no_parts, &number, &no_ids, &no_ids, &no_parts, &no_parts));
  std::vector<double> box(6);
  check_zoltan(
      Zoltan_RCB_Box(zoltan.get(), sample.rank, &number, &box[0], &box[1], &box[2], &box[3], &box[4], &box[5]));
  return box;
}

}  // namespace sphagnum
