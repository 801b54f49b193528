#include <fmt/format.h>

#include <cmath>
#include <sphagnum/algorithm.hpp>
#include <sphagnum/kernel.hpp>
#include <sphagnum/z_index.hpp>

#include "built_in_plugins.hpp"
#include "embedded/kernels/plugins/search/z_index/z_index.cl.hpp"

namespace sphagnum {
namespace {

Array z_index_on(const Ranks& ranks, const Array& points, double cell);

class ZIndexStage : public Stage {
 public:
  ZIndexStage(Context& context, const Options& options) : groups_(context.select(options)) {
    const std::optional<double> cell = options.has("cell") ? options.real("cell")
                                       : context.support   ? context.support
                                                           : context.world.spacing;
    if (!cell)
      throw InputError(options.where(), "'z_index' needs the key 'cell', since the scene has no spacing");
    cell_ = *cell;
    for (Group* group : groups_)
      writes.push_back(
          &group->declare({.name = "z_index", .type = FieldType::key, .where = options.where()}));
  }

  void run() override {
    for (Group* group : groups_) {
      Field& codes = group->field("z_index");
      codes.edit() = z_index_on(group->ranks, group->position().values(), cell_);
      group->sort_by(codes);
    }
  }

 private:
  Groups groups_;
  double cell_;
};

Array z_index_on(const Ranks& ranks, const Array& points, double cell) {
  const int dimensions = points.components();
  if (!is_real(points.scalar()) || dimensions < 2 || dimensions > 3)
    throw Error("a Z-index needs points of 2 or 3 reals");
  if (!(cell > 0)) throw Error(fmt::format("a Z-index needs a cell size above zero, not {}", cell));
  Array codes(points.device(), Scalar::int64, points.size());
  if (!ranks.any(!points.empty())) return codes;
  std::vector<double> low = reduce(points, Reduction::min).read_converted();
  for (double& bound : low) bound = ranks.min(bound);
  const std::vector<double> high = ranks.max(reduce(points, Reduction::max).read_converted());
  const double most_cells = dimensions == 3 ? 0x1p21 - 2 : 0x1p31 - 512;
  for (std::size_t axis = 0; axis < low.size(); ++axis) {
    if ((high[axis] - low[axis]) / cell < most_cells) continue;
    throw Error(
        fmt::format("the points span {:g} along {}, but a Z-index has at most {:.0f} cells of {:g} an axis; "
                    "widen the cells",
                    high[axis] - low[axis], axis_names(3)[axis], most_cells, cell));
  }
  const std::string real = name_of(points.scalar());
  Kernel(points.device(), {embedded::z_index_cl}, "z_index",
         {{"real", real}, {"real4", real + "4"}, {"DIMENSIONS", std::to_string(dimensions)}})
      .launch(
          points.size(),
          {{"count", points.size()}, {"points", points}, {"corner", low}, {"cell", cell}, {"codes", codes}});
  return codes;
}

}  // namespace

Array z_index(const Array& points, double cell) { return z_index_on({}, points, cell); }

void add_z_index(Registry& registry) {
  registry.add(StageType{
      .name = "z_index",
      .doc =
          "Writes the field `z_index`, the Morton code of each particle's cell, and sorts the group by it.",
      .parameters = {groups_parameter(),
                     {.name = "cell",
                      .doc = "The size of a cell. Default: the scheme's support, or else the spacing.",
                      .unit = "m",
                      .optional = true,
                      .positive = true},
                     every_parameter()},
      .make = construct<ZIndexStage>,
      .phase = Phase::analysis,
      .runs_split = true});
}

}  // namespace sphagnum
