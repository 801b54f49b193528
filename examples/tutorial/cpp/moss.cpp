#include <cmath>
#include <numbers>
#include <sphagnum/kd_tree.hpp>
#include <sphagnum/plugin.hpp>

using namespace sphagnum;

namespace {

/// Adds to each particle's cover the stems' share of the volume around it, by Wendland's kernel.
void add_cover(const Context& context, Group& water, const Group& stems) {
  const World& world = context.world;
  const double radius = context.support.value();
  const double scale = (world.dimensions == 2 ? 7 : 10.5) / std::numbers::pi *
                       std::pow(world.spacing.value() / radius, world.dimensions);
  const KdTree tree(stems.position().values(), {.period = world.periods()});
  const NeighborLists near = tree.within(water.position().values(), radius);
  const auto offsets = near.offsets.read<std::uint32_t>();
  const auto indices = near.indices.read<std::uint32_t>();
  const std::vector<Vector> drops = water.position().read_vectors();
  const std::vector<Vector> places = stems.position().read_vectors();
  std::vector<double> cover = water.field("cover").read();
  for (std::size_t i = 0; i < water.size(); ++i) {
    for (std::size_t k = offsets[i]; k < offsets[i + 1]; ++k) {
      const Vector r = world.separation(drops[i], places[indices[k]]);
      const double q = std::hypot(r[0], r[1], r[2]) / radius;
      cover[i] += scale * std::pow(1 - q, 4) * (1 + 4 * q);
    }
  }
  water.field("cover").write(cover);
}

std::unique_ptr<Stage> make_moss(Context& context, const Options& options) {
  const Groups water = context.select(options);
  const Groups from = context.select(options.names("from"));
  const auto run = [&context, from](const NativePass::Call& call) {
    for (Group* group : call.groups) {
      for (const Group* stems : from) add_cover(context, *group, *stems);
    }
  };
  context.add_term({.name = "moss_cover",
                    .fields = {{.name = "cover", .role = FieldRole::scratch, .output = true}},
                    .groups = water,
                    .from = from,
                    .native_passes = {{.reads = {{"position"}}, .writes = {{"cover"}}, .run = run}}});
  context.add_term({.name = "moss",
                    .parameters = {{"drag", {.numbers = options.numbers("drag")}}},
                    .groups = water,
                    .passes = {{.after = {"i.acceleration -= drag * i.cover * i.velocity"}}},
                    .time_step = {"0.1 / drag"}});
  return std::make_unique<Stage>();
}

}  // namespace

SPHAGNUM_PLUGIN(registry) {
  registry.add(StageType{
      .name = "moss",
      .doc = "Darcy drag, where the water passes through moss.",
      .parameters = {{.name = "drag", .doc = "The drag deep inside the moss.", .unit = "1/s", .min = 0},
                     {.name = "from", .type = ParameterType::names, .doc = "The groups of stems."},
                     groups_parameter()},
      .make = make_moss});
}
