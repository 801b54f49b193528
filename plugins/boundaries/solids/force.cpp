#include "force.hpp"

#include <fmt/format.h>

#include <sphagnum/internal/group_notes.hpp>
#include <sphagnum/internal/levels.hpp>

#include "matrices.hpp"

namespace sphagnum {
namespace {

class Force : public Stage {
 public:
  Force(Context& context, const Options& options)
      : context_(context),
        solid_(context.group(options.text("of"))),
        file_(options.text("name").value + ".csv") {
    if (!is_solid(solid_.kind())) {
      throw InputError(
          options.where("of"),
          fmt::format("'force' is that of the fluid on a wall or a body, but '{}' is of the kind '{}'",
                      solid_.name(), name_of(solid_.kind())));
    }
    is_on_clamp_ = options.has("clamp") && options.boolean("clamp");
    if (is_on_clamp_ && !notes_on(context, solid_).keys->has("clamp"))
      throw InputError(options.where("clamp"),
                       fmt::format("'{}' has no 'clamp'; name an elastic solid that has one", solid_.name()));
    if (options.has("about")) about_ = options.vector("about");
    if (options.has("follow")) followed_ = &context.group(options.text("follow"));
    if (followed_ != nullptr) follow_where_ = options.where("follow");
    if (followed_ != nullptr) context.solids().refuse_many(*followed_, follow_where_);
    context.solids().watch_load(solid_);
    stage_on_levels(context).needs_gathering = false;
    context.output.claim(file_, options.where("name"));
  }

  void prepare() override {
    if (followed_ != nullptr && !context_.solids().moves(*followed_))
      throw InputError(follow_where_,
                       fmt::format("'{}' cannot be followed; name a body, or a group that has a motion",
                                   followed_->name()));
  }

  void start() override {
    std::vector<std::string> columns{"force_x", "force_y", "torque"};
    if (context_.world.dimensions == 3)
      columns = {"force_x", "force_y", "force_z", "torque_x", "torque_y", "torque_z"};
    table_.emplace(context_.output, file_, columns);
  }

  void run() override {
    const Load load = is_on_clamp_ ? load_on_clamp() : context_.solids().load(solid_);
    const Pose pose = followed_ != nullptr ? context_.solids().pose(*followed_) : Pose{};
    Vector world_torque = load.torque;
    if (about_)
      world_torque =
          world_torque + cross(context_.world.separation(load.center, pose.moved(*about_)), load.force);
    const Vector3 force = to_eigen(pose.rotation).transpose() * to_eigen(load.force);
    const Vector3 torque = to_eigen(pose.rotation).transpose() * to_eigen(world_torque);
    table_->add_row(context_.time,
                    context_.world.dimensions == 2
                        ? std::vector{force.x(), force.y(), torque.z()}
                        : std::vector{force.x(), force.y(), force.z(), torque.x(), torque.y(), torque.z()});
  }

  double output_bytes() const override { return 20 * (3 * context_.world.dimensions - 2); }

 private:
  /// About the middle of the held particles.
  Load load_on_clamp() const {
    const std::vector<Vector> positions = solid_.position().read_vectors();
    const std::vector<Vector> forces = solid_.field("clamp_force").read_vectors();
    const std::vector<double> held = solid_.field("is_held").read();
    // The force, the torque about the origin, the sum of the places, and their count.
    std::array<Vector, 4> sums{};
    for (std::size_t k = 0; k < held.size(); ++k) {
      if (held[k] == 0) continue;
      sums = {sums[0] + forces[k], sums[1] + cross(positions[k], forces[k]), sums[2] + positions[k],
              sums[3] + Vector{1, 0, 0}};
    }
    for (Vector& sum : sums)
      std::ranges::copy(solid_.ranks.sum(std::vector(sum.begin(), sum.end())), sum.begin());
    const Vector center = sums[2] / sums[3][0];
    return {sums[0], sums[1] - cross(center, sums[0]), center + context_.world.origin};
  }

  Context& context_;
  Group& solid_;
  std::string file_;
  bool is_on_clamp_ = false;
  std::optional<Vector> about_;
  const Group* followed_ = nullptr;
  Location follow_where_;
  std::optional<Table> table_;
};

}  // namespace

StageType force_stage() {
  return {
      .name = "force",
      .doc =
          "Writes NAME.csv with the `force` and `torque` on a solid: the reaction of all that terms do "
          "to the fluids, soils and elastic solids near it.",
      .parameters = {{.name = "name",
                      .type = ParameterType::text,
                      .doc = "The table's name.",
                      .default_value = yaml("force")},
                     {.name = "of", .type = ParameterType::text, .doc = "It is the solid."},
                     {.name = "about",
                      .type = ParameterType::vector,
                      .doc = "The point for the torque, such as a hinge. Default: the group's centre, "
                             "wherever that moves.",
                      .unit = "m",
                      .optional = true},
                     {.name = "follow",
                      .type = ParameterType::text,
                      .doc = "A moving group, which carries `about` and the axes of the result along.",
                      .optional = true},
                     {.name = "clamp",
                      .type = ParameterType::boolean,
                      .doc =
                          "Whether it is instead what an elastic solid exerts on its clamp. Default: false.",
                      .optional = true},
                     every_parameter()},
      .make = construct<Force>,
      .phase = Phase::output,
      .runs_split = true};
}

}  // namespace sphagnum
