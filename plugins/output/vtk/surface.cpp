#include <fmt/format.h>

#include <cmath>
#include <map>
#include <sphagnum/internal/group_notes.hpp>

#include "background_writer.hpp"
#include "built_in_vtk_plugins.hpp"
#include "free_surface.hpp"
#include "series.hpp"

namespace sphagnum {
namespace {

/// Of the groups' particles on all ranks that are near the box.
std::vector<Vector> positions_near(const Context& context, const Groups& groups, const Box& box,
                                   double distance) {
  const std::size_t axes = context.world.axes();
  std::vector<Vector> all;
  for (const Group* group : groups) {
    const Array& own = group->position().values();
    const std::vector<double> near = Surroundings(context, own, box, distance).rows_of(own).read_converted();
    const std::size_t first = all.size();
    all.resize(first + near.size() / axes);
    for (std::size_t k = 0; k < near.size(); ++k) all[first + k / axes][k % axes] = near[k];
  }
  return all;
}

/// One mesh for the first rank. Two ranks give a vertex on their border the same bits.
Facets welded(const Ranks& ranks, Facets piece) {
  const auto before = static_cast<std::uint32_t>(ranks.sum_before(piece.points.size()));
  for (std::uint32_t& corner : piece.corners) corner += before;
  const std::vector<Vector> points = ranks.collect(std::move(piece.points));
  Facets whole{.width = piece.width, .corners = ranks.collect(std::move(piece.corners))};
  std::map<Vector, std::uint32_t> numbers;
  for (std::uint32_t& corner : whole.corners) {
    const auto [entry, is_new] = numbers.try_emplace(points[corner], whole.points.size());
    if (is_new) whole.points.push_back(entry->first);
    corner = entry->second;
  }
  return whole;
}

class SurfaceStage : public Stage {
 public:
  SurfaceStage(Context& context, const Options& options)
      : context_(context),
        groups_(select_liquids(context, options)),
        encoding_(encoding_of(options)),
        series_(context.output, options.text("name").value, "vtp", options.where("name")) {
    lands_on_time = true;
    const std::optional<double> spacing = context.world.spacing;
    if (!spacing)
      throw InputError(options.where(), "'surface' needs the scene's 'spacing', the size of one particle");
    cell_ = options.has("cell") ? options.real("cell") : *spacing;
    if (cell_ < *spacing / 8 || cell_ > 2 * *spacing) {
      throw InputError(
          options.where("cell"),
          fmt::format("'cell' must lie between an eighth of the spacing and twice it: from {:g} to {:g}",
                      *spacing / 8, 2 * *spacing));
    }
    if (!options.boolean("closed")) solids_ = context.select({{"wall"}, {"body"}});
    std::erase_if(solids_, [&](const Group* group) { return std::ranges::count(groups_, group) > 0; });
    for (const Group* group : groups_) reads.push_back(&group->position());
  }

  void start() override { series_.start(); }

  void run() override {
    writer_.wait();
    const World& world = context_.world;
    Box box = Box::none();
    for (const Group* group : groups_) box.take_in(box_around(group->position().values()));
    const double extent = extent_of_surface(world, cell_);
    const double distance = extent + influence_on_surface(world, cell_);
    std::function<Facets()> trace = [this, fluid = positions_near(context_, groups_, box, distance),
                                     solids = positions_near(context_, solids_, box, distance),
                                     territory = Territory(context_, box, extent)] {
      return free_surface(context_.world, cell_, fluid, solids, territory);
    };
    // The writer's thread must not call on other ranks.
    if (context_.ranks.is_split()) trace = [whole = welded(context_.ranks, trace())] { return whole; };
    if (context_.ranks.index() > 0) return;
    writer_.submit([this, trace = std::move(trace), file = series_.next_file(), time = context_.time] {
      write_facets(file, trace(), context_.world.origin, encoding_);
      series_.list(time);
    });
  }

  void finish() override { writer_.wait(); }

  void keep(const State& state) override {
    writer_.wait();
    series_.keep(state);
  }

  /// As if the particles made a cube, and half of it were free.
  double output_bytes() const override {
    const World& world = context_.world;
    double count = 0;
    for (const Group* group : groups_) count += static_cast<double>(group->size());
    const double side = std::pow(count, 1.0 / world.dimensions) * *world.spacing / cell_;
    const double cells = world.dimensions * std::pow(side, world.dimensions - 1);
    return facet_file_bytes(cells, (world.dimensions - 1) * cells, encoding_);
  }

 private:
  Context& context_;
  Groups groups_;
  Groups solids_;
  double cell_ = 0;
  Encoding encoding_;
  Series series_;
  /// Last, so that its job ends before the series does.
  BackgroundWriter writer_;
};

}  // namespace

void add_surface(Registry& registry) {
  registry.add(StageType{
      .name = "surface",
      .doc = "Writes the free surface as NAME.pvd and NAME/*.vtp: triangles, or lines in 2-D. Steps are "
             "shortened to land on its times.",
      .parameters = {{.name = "name",
                      .type = ParameterType::name,
                      .doc = "Of its files.",
                      .default_value = yaml("surface")},
                     every_parameter(),
                     groups_parameter(),
                     {.name = "closed",
                      .type = ParameterType::boolean,
                      .doc = "Also takes the fluid's faces against walls and bodies.",
                      .default_value = yaml("false")},
                     {.name = "cell",
                      .doc = "The size of its triangles. Default: the scene's spacing.",
                      .unit = "m",
                      .optional = true,
                      .positive = true},
                     encoding_parameter()},
      .make = construct<SurfaceStage>,
      .phase = Phase::output,
      .runs_split = true});
}

}  // namespace sphagnum
