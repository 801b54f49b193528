// What a scene says of a joint, and the table that it writes.
#include "joint_stages.hpp"

#include <fmt/format.h>

#include <sphagnum/internal/levels.hpp>
#include <sphagnum/support/angles.hpp>
#include <sphagnum/support/fittings.hpp>

#include "joints.hpp"

namespace sphagnum {
namespace {

using JointType = Joint::Type;

constexpr std::array joint_names{"hinge", "slider", "spring"};
const char* name_of_joint(JointType type) { return joint_names.at(static_cast<std::size_t>(type)); }

Vector read_joint_axis(const World& world, const Options& options, JointType type) {
  const bool is_flat_hinge = world.dimensions == 2 && type == JointType::hinge;
  if (!options.has("axis") && is_flat_hinge) return {0, 0, 1};
  if (!options.has("axis")) {
    throw InputError(options.where(),
                     fmt::format("this {} needs the key 'axis', such as {}", name_of_joint(type),
                                 world.dimensions == 2 ? "[0, 1]" : "[0, 1, 0]"));
  }
  const std::size_t count = options.numbers("axis").size();
  const Vector axis = count <= 3 ? options.vector("axis") : Vector{};
  if (is_flat_hinge && (axis[0] != 0 || axis[1] != 0 || axis[2] == 0))
    throw InputError(options.where("axis"),
                     "in 2-D a hinge's axis can only be [0, 0, 1] or its opposite; leave it out");
  if (!is_flat_hinge && (count != world.axes() || length(axis) == 0))
    throw InputError(options.where("axis"),
                     fmt::format("'axis' is a direction of {} numbers, not all zero", world.axes()));
  return axis / length(axis);
}

void read_joint_limits(const Context& context, const Options& options, Joint& joint) {
  const std::vector<double>& limits = options.numbers("limits");
  if (limits.size() != 2 || limits[0] > 0 || limits[1] < 0 || limits[0] == limits[1]) {
    throw InputError(
        options.where("limits"),
        "'limits' are the least and the greatest value, counted from the start, as in [-0.5, 1]; zero "
        "must lie between them");
  }
  joint.least = limits[0];
  joint.greatest = limits[1];
  if (joint.type == JointType::hinge)
    warn_if_degrees(context, std::max(-limits[0], limits[1]), options.where("limits"));
}

Joint read_joint(const Context& context, const Options& options, JointType type, const std::string& name) {
  Joint joint{.type = type,
              .name = name,
              .where = options.where(),
              .body = &context.group(options.text("of")),
              .stiffness = options.real("stiffness"),
              .damping = options.real("damping")};
  if (joint.body->kind() != GroupKind::body) {
    throw InputError(
        options.where("of"),
        fmt::format("'{}' is of the kind '{}', and a {} holds a body; change its kind, or name a body",
                    joint.body->name(), name_of(joint.body->kind()), name_of_joint(type)));
  }
  context.solids().refuse_many(*joint.body, options.where("of"));
  if (options.has("to")) joint.other = &single_solid(context, options.text("to"));
  if (joint.other == joint.body)
    throw InputError(
        options.where("to"),
        "a body cannot be joined to itself; name another solid, or leave 'to' out for the world");
  if (options.has("at")) joint.at = options.vector("at");
  if (type == JointType::spring) {
    joint.anchor = options.vector("anchor");
    if (options.has("length")) joint.length = options.real("length");
    joint.can_go_slack = options.boolean("slack");
    if (joint.stiffness == 0 && joint.damping == 0)
      throw InputError(options.where(), "this spring would do nothing; give it a 'stiffness' or a 'damping'");
    return joint;
  }
  joint.axis = read_joint_axis(context.world, options, type);
  joint.preload = options.real("preload");
  if (options.has("limits")) read_joint_limits(context, options, joint);
  return joint;
}

class JointStage : public Stage {
 public:
  JointStage(Context& context, const Options& options, JointType type)
      : context_(context),
        options_(options),
        name_(claim_table(context, options, name_of_joint(type))),
        joints_(joints_of(context, options.where())),
        index_(joints_.add(read_joint(context, options, type, name_))) {
    adjustable_parameters = {"stiffness", "damping"};
    stage_on_levels(context).needs_gathering = false;
  }

  void review() override {
    // A pendulum's hinge may well lie beside it, but a spring is fastened to something.
    const double share = joint().type == JointType::spring ? 0.25 : 1;
    if (options_.has("at")) warn_if_far(context_, *joint().body, *joint().at, share, options_.where("at"));
    if (joint().type == JointType::spring && joint().joins_bodies())
      warn_if_far(context_, *joint().other, joint().anchor, share, options_.where("anchor"));
  }

  void start() override {
    const int dimensions = context_.world.dimensions;
    std::vector<std::string> columns{
        std::array{"angle", "travel", "length"}.at(static_cast<std::size_t>(joint().type))};
    if (joint().type == JointType::spring) columns.emplace_back("tension");
    for (const std::string& axis : axis_names(dimensions)) columns.push_back("force_" + axis);
    if (joint().type != JointType::spring) columns.emplace_back("torque");
    if (has_torque_vector()) columns.insert(columns.end(), {"torque_x", "torque_y", "torque_z"});
    columns.emplace_back("power");
    table_.emplace(context_.output, name_ + ".csv", columns);
  }

  void run() override {
    const auto [value, drive, power, force, torque] = joints_.reading(index_);
    std::vector<double> row{value};
    if (joint().type == JointType::spring) row.push_back(0.0 - drive);
    row.insert(row.end(), force.begin(), force.begin() + context_.world.dimensions);
    if (joint().type == JointType::hinge) row.push_back(drive);
    if (joint().type == JointType::slider)
      row.push_back(has_torque_vector()
                        ? dot(torque, context_.solids().pose(*joint().body).turned(joint().axis))
                        : torque[2]);
    if (has_torque_vector()) row.insert(row.end(), torque.begin(), torque.end());
    row.push_back(power);
    table_->add_row(context_.time, row);
  }

  void parameter_changed(const std::string& name, const std::vector<double>& numbers) override {
    joints_.change(index_, name == "stiffness" ? numbers[0] : joint().stiffness,
                   name == "damping" ? numbers[0] : joint().damping);
  }

  double output_bytes() const override { return 160; }

 private:
  const Joint& joint() const { return joints_.all()[index_]; }
  bool has_torque_vector() const {
    return joint().type != JointType::spring && context_.world.dimensions == 3;
  }

  Context& context_;
  Options options_;
  std::string name_;
  Joints& joints_;
  std::size_t index_;
  std::optional<Table> table_;
};

/// `force` and `way` are the units of the joint's load and of its coordinate.
StageType joint_stage(JointType type, const std::string& doc, const std::string& force,
                      const std::string& way, const std::vector<Parameter>& own) {
  using enum ParameterType;
  std::vector<Parameter> parameters{
      numbered_name_parameter(name_of_joint(type)),
      {.name = "of", .type = text, .doc = "It is the body."},
      {.name = "to",
       .type = text,
       .doc = "The wall or body at the other end. Default: the world.",
       .optional = true},
      {.name = "at",
       .type = vector,
       .doc = type == JointType::hinge
                  ? "A point of the axis, as the body's shapes are."
                  : "A point of the body, as its shapes are. Default: its centre of mass.",
       .unit = "m",
       .optional = type != JointType::hinge}};
  parameters.insert(parameters.end(), own.begin(), own.end());
  parameters.insert(parameters.end(), {{.name = "stiffness",
                                        .doc = "Of a linear spring.",
                                        .unit = force + "/" + way,
                                        .default_value = yaml("0"),
                                        .min = 0},
                                       {.name = "damping",
                                        .doc = "Of a linear damper.",
                                        .unit = force + " s/" + way,
                                        .default_value = yaml("0"),
                                        .min = 0}});
  if (type != JointType::spring) {
    parameters.insert(parameters.end(),
                      {{.name = "preload",
                        .doc = "A steady load on the body, along the axis or about it.",
                        .unit = force,
                        .default_value = yaml("0")},
                       {.name = "limits",
                        .type = numbers,
                        .doc = "The least and the greatest value, at which it stops with no rebound.",
                        .unit = way,
                        .optional = true}});
  }
  parameters.push_back(every_parameter());
  return {
      .name = name_of_joint(type),
      .doc = doc,
      .parameters = parameters,
      .make = [type](Context& context,
                     const Options& options) { return std::make_unique<JointStage>(context, options, type); },
      .phase = Phase::output,
      .runs_split = true,
      .steers = true};
}

}  // namespace

void add_joint_stages(Registry& registry) {
  using enum ParameterType;
  registry.add(joint_stage(JointType::hinge,
                           "Lets a body turn about one axis. It writes NAME.csv with the `angle` since the "
                           "start, its `force` and `torque` on the body, "
                           "and the `power` that its damper and limits take.",
                           "N m", "rad",
                           {{.name = "axis",
                             .type = numbers,
                             .doc = "A direction of three numbers. Not needed in 2-D.",
                             .optional = true}}));
  registry.add(joint_stage(JointType::slider,
                           "Lets a body slide along one axis, without turning. It writes NAME.csv with the "
                           "`travel` since the start, its `force` and "
                           "`torque` on the body, and the `power` that its damper and limits take.",
                           "N", "m",
                           {{.name = "axis", .type = numbers, .doc = "The direction in which it slides."}}));
  registry.add(joint_stage(
      JointType::spring,
      "Ties a point of a body to an anchor by a spring and a damper. It writes NAME.csv with its `length`, "
      "its `tension`, its "
      "`force` on the body, and the `power` that its damper takes.",
      "N", "m",
      {{.name = "anchor", .type = vector, .doc = "The other end, as the shapes of `to` are.", .unit = "m"},
       {.name = "length",
        .doc = "At rest. Default: as it is at the start.",
        .unit = "m",
        .optional = true,
        .min = 0},
       {.name = "slack",
        .type = boolean,
        .doc = "Whether it only pulls, as a rope does.",
        .default_value = yaml("false")}}));
}

}  // namespace sphagnum
