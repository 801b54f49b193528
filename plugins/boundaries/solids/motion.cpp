#include "motion.hpp"

#include <fmt/format.h>

#include <cmath>
#include <sphagnum/scene_format.hpp>

#include "matrices.hpp"

#include <sphagnum/support/angles.hpp>

namespace sphagnum {
namespace {

/// A move along a direction, or a turn about it.
struct Channel {
  Vector3 direction;
  Signal signal;
};

struct ChannelMotion {
  Vector pivot{};
  std::vector<Channel> moves;
  /// Each is about its axis as the turns before it have left it.
  std::vector<Channel> turns;

  Pose operator()(double time) const {
    std::array<Vector3, 3> path{to_eigen(pivot), Vector3::Zero(), Vector3::Zero()};
    for (const Channel& move : moves) {
      const std::array<double, 3> values = move.signal(time);
      for (std::size_t order = 0; order < 3; ++order) path.at(order) += values.at(order) * move.direction;
    }
    Matrix3 rotation = Matrix3::Identity();
    Vector3 spin = Vector3::Zero();
    Vector3 spin_rate = Vector3::Zero();
    for (const Channel& turn : turns) {
      const auto [angle, rate, second_rate] = turn.signal(time);
      const Vector3 axis = rotation * turn.direction;
      spin_rate += second_rate * axis + rate * spin.cross(axis);
      spin += rate * axis;
      rotation *= Eigen::AngleAxisd(angle, turn.direction).toRotationMatrix();
    }
    return {pivot,           to_vector(path[0]),  to_rows(rotation), to_vector(path[1]), to_vector(path[2]),
            to_vector(spin), to_vector(spin_rate)};
  }
};

/// A signal for each of the numbers that a setting's formulas give.
std::vector<Signal> formula_signals(const World& world, const Options& options, const char* key,
                                    std::size_t components) {
  std::vector<Signal> signals;
  Constants smooth = world.constants;
  smooth.smooths_series = true;
  for (const Text& text : component_formulas(options.setting(key), components, world.constants, {"t"}, key)) {
    const Formula value(text, smooth, {"t"});
    const std::array formulas{value, value.derivative(0), value.derivative(0).derivative(0)};
    for (std::size_t component = 0; component < value.components(); ++component) {
      const Signal& signal = signals.emplace_back([formulas, component, where = text.where](double time) {
        constexpr std::array meanings{"value", "speed", "acceleration"};
        std::array<double, 3> values{};
        for (std::size_t order = 0; order < 3; ++order) {
          values.at(order) = formulas.at(order).evaluate({&time, 1})[component];
          if (std::isfinite(values.at(order))) continue;
          throw InputError(
              where,
              fmt::format(
                  "the {} of this motion is {} at t = {:.9g} s; it must be finite from the start to the end",
                  meanings.at(order), values.at(order), time));
        }
        return values;
      });
      signal(world.start_time);
      signal(world.end_time);
    }
  }
  return signals;
}

Vector3 read_axis(const World& world, const Options& rotation) {
  if (!rotation.has("axis")) {
    if (world.dimensions == 2) return Vector3::UnitZ();
    throw InputError(rotation.where(), "a rotation in 3-D needs the key 'axis', such as [0, 1, 0]");
  }
  const Vector3 axis = to_eigen(rotation.vector("axis"));
  if (world.dimensions == 2 &&
      (rotation.numbers("axis").size() != 3 || axis.x() != 0 || axis.y() != 0 || axis.z() == 0))
    throw InputError(rotation.where("axis"),
                     "in 2-D the axis can only be [0, 0, 1] or its opposite; leave it out");
  if (rotation.numbers("axis").size() != 3 || axis.isZero(0))
    throw InputError(rotation.where("axis"), "'axis' is a direction of three numbers, such as [0, 1, 0]");
  return axis.normalized();
}

/// Returns the times of its rows.
std::vector<double> add_table(const Context& context, const Options& motion,
                              const std::optional<Options>& rotation, ChannelMotion& result) {
  auto [columns, times] = read_motion_table(context, motion);
  const auto refuse = [&](const char* why) { throw InputError(motion.where("file"), why); };
  const bool has_moves = !result.moves.empty();
  const bool has_turns = !result.turns.empty();
  for (const auto& [name, axis] : {std::pair{"x", 0}, {"y", 1}, {"z", 2}}) {
    if (!columns.contains(name)) continue;
    if (has_moves) refuse("both this table and 'translation' move the group; keep one of them");
    result.moves.push_back({Vector3::Unit(axis), std::move(columns[name])});
  }
  for (const auto& [name, axis] : {std::pair{"angle", -1}, {"yaw", 2}, {"pitch", 1}, {"roll", 0}}) {
    if (!columns.contains(name)) continue;
    if (!rotation)
      refuse("this table turns the group; say about which point, as in 'rotation: {center: [0, 0]}'");
    if (has_turns) refuse("both this table and 'angle' turn the group; keep one of them");
    if (axis >= 0 && (columns.contains("angle") || rotation->has("axis")))
      refuse("'roll', 'pitch' and 'yaw' have their own axes; give either those, or 'angle' with an 'axis'");
    result.turns.push_back(
        {axis < 0 ? read_axis(context.world, *rotation) : Vector3::Unit(axis), std::move(columns[name])});
  }
  return times;
}

}  // namespace

std::pair<Motion, std::vector<double>> read_motion(const Context& context, const Setting& setting) {
  const World& world = context.world;
  const Options motion(setting, motion_parameters(), world.constants, "'motion'");
  ChannelMotion result;
  if (motion.has("translation") && motion.setting("translation").text.value != "0") {
    for (Signal& signal : formula_signals(world, motion, "translation", world.axes()))
      result.moves.push_back({Vector3::Unit(std::ssize(result.moves)), std::move(signal)});
  }
  std::optional<Options> rotation;
  if (motion.has("rotation")) {
    rotation.emplace(motion.setting("rotation"), rotation_parameters(), world.constants, "'rotation'");
    result.pivot = rotation->vector("center");
    if (rotation->has("angle")) {
      result.turns.push_back({read_axis(world, *rotation), formula_signals(world, *rotation, "angle", 1)[0]});
      const Text angle =
          component_formulas(rotation->setting("angle"), 1, world.constants, {"t"}, "angle")[0];
      if (Formula(angle, world.constants, {"t"}).is_constant())
        warn_if_degrees(context, result.turns.back().signal(world.start_time)[0], angle.where);
    }
  }
  std::vector<double> rows;
  if (motion.has("file")) rows = add_table(context, motion, rotation, result);
  if (rotation && result.turns.empty())
    throw InputError(rotation->where(),
                     "'rotation' needs an 'angle': a formula of t, or a column of the table in 'file'");
  if (!motion.has("translation") && !motion.has("file") && !rotation)
    throw InputError(motion.where(), "'motion' needs a 'translation', a 'rotation' or a 'file'");
  return {result, rows};
}

}  // namespace sphagnum
