#include <fmt/core.h>

#include <cmath>

#include "background_writer.hpp"
#include "free_surface.hpp"
#include "plugins.hpp"
#include "series.hpp"

namespace sphagnum {
namespace {

std::vector<Vector> positions_of(const Groups& groups) {
  std::vector<Vector> all;
  for (const Group* group : groups) {
    std::vector<Vector> own = group->position().read_vectors();
    if (all.empty()) all.swap(own);
    all.insert(all.end(), own.begin(), own.end());
  }
  return all;
}

class SurfaceStage : public Stage {
 public:
  SurfaceStage(Context& context, const Options& options)
      : context_(context),
        groups_(context.select(options)),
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
    writer_.submit([this, fluid = positions_of(groups_), solids = positions_of(solids_),
                    file = series_.next_file(), time = context_.time] {
      write_facets(file, free_surface(context_.world, cell_, fluid, solids), context_.world.origin);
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
    return facet_file_bytes(cells, (world.dimensions - 1) * cells);
  }

 private:
  Context& context_;
  Groups groups_;
  Groups solids_;
  double cell_ = 0;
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
                      .positive = true}},
      .make = construct<SurfaceStage>,
      .phase = Phase::output});
}

}  // namespace sphagnum
