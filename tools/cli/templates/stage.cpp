// Viscous friction between neighbours (Morris et al. 1997), and the heat that it makes. This one computes on
// the host, where any library can be called. For speed, use sphagnum::add_kernel or sphagnum::Kernel.
#include <cmath>
#include <numbers>
#include <sphagnum/kd_tree.hpp>
#include <sphagnum/plugin.hpp>

using namespace sphagnum;

namespace {

class Friction : public Stage {
 public:
  Friction(Context& context, const Options& options)
      : world_(context.world), viscosity_(options.real("viscosity")) {
    if (!context.support) throw InputError(options.where(), "this stage needs a scheme such as flow");
    h_ = *context.support / 2;
    // The fields that it names decide its place in each evaluation of the rates.
    const NativePass pass{.reads = {{"position"}, {"velocity"}, {"mass"}, {"density"}},
                          .writes = {{"acceleration"}, {"heating"}},
                          .run = [this](const NativePass::Call& call) {
                            for (Group* group : call.groups) add_friction(*group);
                          }};
    context.add_term({.name = "my_plugin",
                      .where = options.where(),
                      .parameters = {{"viscosity", {.numbers = {viscosity_}}}},
                      .fields = {{.name = "heat", .unit = "J/kg", .rate = "heating"}},
                      .groups = context.select(options),
                      .time_step = {"0.125 * h^2 / viscosity"},
                      .native_passes = {pass}});
  }

 private:
  /// W'(d) / d of Wendland's kernel.
  double kernel_slope(double distance) const {
    const double scale = (world_.dimensions == 2 ? 7.0 / 4 : 21 / (16 * h_)) / (std::numbers::pi * h_ * h_);
    return -5 * scale / (h_ * h_) * std::pow(1 - distance / (2 * h_), 3);
  }

  void add_friction(Group& group) const {
    const Array& points = group.position().values();
    const KdTree tree(points, {.period = world_.periods()});
    const NeighborLists lists = tree.within(points, 2 * h_);
    const auto offsets = lists.offsets.read<std::uint32_t>();
    const auto neighbors = lists.indices.read<std::uint32_t>();
    const std::vector<Vector> position = group.position().read_vectors();
    const std::vector<Vector> velocity = group.field("velocity").read_vectors();
    const std::vector<double> mass = group.field("mass").read();
    const std::vector<double> density = group.field("density").read();
    // Other plugins share these rates, so add to them.
    std::vector<Vector> acceleration = group.field("acceleration").read_vectors();
    std::vector<double> heating = group.field("heating").read();
    for (std::size_t i = 0; i < group.size(); ++i) {
      for (std::size_t k = offsets[i]; k < offsets[i + 1]; ++k) {
        const std::size_t j = neighbors[k];
        const Vector r = world_.separation(position[i], position[j]);
        const double r2 = r[0] * r[0] + r[1] * r[1] + r[2] * r[2];
        const double friction =
            2 * viscosity_ * mass[j] / density[j] * r2 * kernel_slope(std::sqrt(r2)) / (r2 + h_ * h_ / 1000);
        for (std::size_t axis = 0; axis < world_.axes(); ++axis) {
          const double slip = velocity[i][axis] - velocity[j][axis];
          acceleration[i][axis] += friction * slip;
          heating[i] -= friction * slip * slip / 2;
        }
      }
    }
    group.field("acceleration").write_vectors(acceleration);
    group.field("heating").write(heating);
  }

  const World& world_;
  double viscosity_;
  double h_;
};

}  // namespace

SPHAGNUM_PLUGIN(registry) {
  registry.add(
      StageType{.name = "my_plugin",
                .doc = "Viscous friction within each group, and the heat that it makes.",
                .parameters = {{.name = "viscosity", .doc = "Kinematic viscosity.", .unit = "m2/s", .min = 0},
                               groups_parameter()},
                .make = construct<Friction>});
}
