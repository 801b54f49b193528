#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <sphagnum/internal/group_notes.hpp>
#include <sphagnum/internal/launching.hpp>
#include <sphagnum/internal/levels.hpp>
#include <sphagnum/support/plane_axes.hpp>
#include <sphagnum/support/vectors.hpp>

#include "built_in_plugins.hpp"
#include "embedded/kernels/plugins/analysis/sensors/count_crossings.cl.hpp"

namespace sphagnum {
namespace {

/// Volumes are counted in whole units, of which a cube of the spacing has so many.
constexpr double units_in_cell = 0x1p22;

class Section : public Stage {
 public:
  Section(Context& context, const Options& options)
      : context_(context),
        options_(options),
        fluids_(select_liquids(context, options)),
        file_(options.text("name").value + ".csv"),
        counts_(context.device, Scalar::uint32, 4) {
    if (fluids_.empty() || std::ranges::count(fluids_, GroupKind::fluid, &Group::kind) < std::ssize(fluids_))
      throw InputError(options.where("groups"), "'section' counts the particles of fluids; name one");
    context.output.claim(file_, options.where("name"));
    read_shape();
    for (Group* fluid : fluids_)
      fluid->declare({.name = side_name(), .type = FieldType::integer, .role = FieldRole::internal});
    counts_.zero();
    steps_between_samples = 1;
    stage_on_levels(context) = {.is_repeated = true, .needs_gathering = false};
    listen_for_jumps(context, [this](const std::string& fluid, std::span<const MassJump> jumps) {
      count_jumps(fluid, jumps);
    });
  }

  void review() override {
    const World& world = context_.world;
    const Vector middle = middle_ - world.origin;
    Box all = Box::none();
    for (const Group* group : context_.groups)
      all.take_in(box_around(group->position().values()).merged(group->ranks));
    const double reach = *world.spacing * (std::hypot(limits_[1], limits_[2]) + 1);
    bool is_outside = false;
    for (std::size_t axis = 0; axis < world.axes(); ++axis)
      is_outside |= world.period(axis) == 0 &&
                    (middle[axis] < all.min[axis] - reach || middle[axis] > all.max[axis] + reach);
    const bool is_at_opening = context_.is_opening(middle);
    if (!is_outside && !is_at_opening) return;
    context_.log(LogLevel::warning,
                 fmt::format("{}: this section {}", options_.where().text(),
                             is_at_opening ? "lies at an opening, where particles come and go uncounted; "
                                             "move it a few spacings into the fluid"
                                           : "lies outside all groups; check its place and its units"));
  }

  void start() override {
    table_.emplace(context_.output, file_, std::vector<std::string>{"discharge", "volume"});
  }

  void sample() override {
    row_time_ = row_time_.value_or(context_.time);
    if (!levels_of(context_).empty()) return;
    for (Group* fluid : fluids_) count_crossings(*fluid);
  }

  void run() override {
    collect();
    double units = units_;
    for (Section* level : at_work(context_, *this)) {
      if (level == this) continue;
      level->collect();
      units += level->units_ * (level->cell_volume() / cell_volume());
    }
    const double unit = cell_volume() / units_in_cell;
    const double interval = context_.time - row_time_.value_or(context_.time);
    table_->add_row(context_.time,
                    std::array{interval > 0 ? unit * (units - row_units_) / interval : 0, unit * units});
    row_time_ = context_.time;
    row_units_ = units;
  }

  void keep(const State& state) override {
    collect();
    state.keep("units", units_);
    state.keep("row_units", row_units_);
    state.keep("row_time", row_time_);
  }

  double output_bytes() const override { return 60; }

 private:
  std::string side_name() const { return "_side_of_" + options_.text("name").value; }
  double cell_volume() const { return std::pow(*context_.world.spacing, context_.world.dimensions); }

  void read_shape() {
    const World& world = context_.world;
    const double spacing = *world.spacing;
    const Vector direction = options_.vector("direction");
    if (length(direction) == 0)
      throw InputError(options_.where("direction"), "'direction' must not be zero; point it along the flow");
    axes_ = plane_axes(world, direction / length(direction));
    const bool is_round = options_.has("center");
    if (options_.has("radius") != is_round || options_.has("from") == is_round ||
        options_.has("to") == is_round)
      throw InputError(options_.where(),
                       "a section needs either 'from' and 'to', or else 'center' and 'radius'");
    // A particle moves less than a spacing in a step. The zone must not meet its own periodic image.
    double depth = 3;
    for (std::size_t axis = 0; axis < world.axes(); ++axis) {
      if (world.period(axis) > 0 && axes_[0][axis] != 0)
        depth = std::min(depth, world.period(axis) / spacing / 4);
    }
    if (is_round) {
      middle_ = options_.vector("center");
      const double radius = options_.real("radius") / spacing;
      limits_ = {depth, radius, radius, radius};
      return;
    }
    const Vector half = (options_.vector("to") - options_.vector("from")) / 2;
    middle_ = options_.vector("from") + half;
    // A section that spans a periodic range must not lose a particle on its edge to rounding.
    const auto half_width = [&](std::size_t side) {
      return std::abs(dot(half, axes_.at(side))) / spacing + 1e-3;
    };
    limits_ = {depth, half_width(1), half_width(2), half_width(1) + half_width(2)};
    if (const double offset = 2 * std::abs(dot(half, axes_[0])); offset > spacing / 4) {
      throw InputError(
          options_.where("to"),
          fmt::format(
              "a section is flat and at right angles to its 'direction', but along that 'from' and 'to' lie "
              "{:g} m apart; move one of them, or turn 'direction'",
              offset));
    }
    if (std::min(limits_[1], limits_[world.axes() - 1]) < 0.1)
      throw InputError(options_.where("to"),
                       "this section has no area; let 'from' and 'to' be opposite corners");
  }

  void count_crossings(Group& fluid) {
    const World& world = context_.world;
    const auto listed = [](const Vector& vector) { return std::vector(vector.begin(), vector.end()); };
    const std::string real = name_of(world.real);
    if (!kernel_) {
      kernel_.emplace(
          context_.device, std::vector{packing_macros(), embedded::count_crossings_cl}, "count_crossings",
          Defines{{"real", real}, {"real4", real + "4"}, {"DIMENSIONS", std::to_string(world.dimensions)}});
    }
    const Field* guard = fluid.find(guard_flag_name);
    kernel_->launch(fluid.size(), {{"count", fluid.size()},
                                   {"has_guards", guard != nullptr ? 1 : 0},
                                   optional_array("guards", guard != nullptr ? &guard->values() : nullptr),
                                   {"positions", fluid.position().values()},
                                   {"masses", fluid.field("mass").values()},
                                   {"sides", fluid.field(side_name()).edit()},
                                   {"middle", listed(middle_ - world.origin)},
                                   {"period", listed(world.periods())},
                                   {"normal", listed(axes_[0] / *world.spacing)},
                                   {"first_axis", listed(axes_[1] / *world.spacing)},
                                   {"second_axis", listed(axes_[2] / *world.spacing)},
                                   {"limits", limits_},
                                   {"scale", units_in_cell / (*fluid.rest_density * cell_volume())},
                                   {"counts", counts_}});
  }

  /// As count_crossings.cl, for the mass that changes its level.
  void count_jumps(const std::string& name, std::span<const MassJump> jumps) {
    const auto fluid = std::ranges::find(fluids_, name, &Group::name);
    if (fluid == fluids_.end()) return;
    const World& world = context_.world;
    for (const auto& [from, to, mass] : jumps) {
      const Vector start = world.separation(from, middle_) / *world.spacing;
      const Vector end = start + world.separation(to, from) / *world.spacing;
      const bool is_forwards = dot(end, axes_[0]) > 0;
      if (is_forwards == (dot(start, axes_[0]) > 0)) continue;
      const double first = std::abs(dot(end, axes_[1]));
      const double second = std::abs(dot(end, axes_[2]));
      if (first > limits_[1] || second > limits_[2] || std::hypot(first, second) > limits_[3]) continue;
      units_ += (is_forwards ? 1 : -1) * units_in_cell * mass / (*(*fluid)->rest_density * cell_volume());
    }
  }

  /// Takes what all ranks have counted since the last call.
  void collect() {
    const std::vector<double> counts = counts_.read_converted();
    units_ += context_.ranks.sum(std::vector{counts[0] - counts[2] + 0x1p32 * (counts[1] - counts[3])})[0];
    counts_.zero();
  }

  Context& context_;
  Options options_;
  Groups fluids_;
  std::string file_;
  Vector middle_{};
  std::array<Vector, 3> axes_{};
  /// As count_crossings.cl takes them.
  std::vector<double> limits_;
  std::optional<Kernel> kernel_;
  Array counts_;
  /// What has crossed: in all, and up to the last row.
  double units_ = 0;
  double row_units_ = 0;
  std::optional<double> row_time_;
  std::optional<Table> table_;
};

}  // namespace

void add_section(Registry& registry) {
  using enum ParameterType;
  const auto place = [](const char* key, const char* meaning) {
    return Parameter{.name = key, .type = vector, .doc = meaning, .unit = "m", .optional = true};
  };
  registry.add(StageType{
      .name = "section",
      .doc = "Counts the particles that cross a flat section in each step, less those that cross back. It "
             "writes NAME.csv with the "
             "`discharge`, which is the mean since the last row, and the `volume` so far.",
      .parameters =
          {{.name = "name", .type = text, .doc = "The table's name.", .default_value = yaml("section")},
           place("from", "One end of the section; in 3-D, a corner of a rectangle with a level edge."),
           place("to", "The other end, or the opposite corner."),
           place("center", "In their place, the centre of a round section."),
           {.name = "radius", .doc = "Its radius.", .unit = "m", .optional = true, .positive = true},
           {.name = "direction",
            .type = vector,
            .doc = "At right angles to it. A flow this way counts as positive."},
           every_parameter(),
           groups_parameter("the fluids, but for gases")},
      .make = construct<Section>,
      .phase = Phase::output,
      .runs_split = true});
}

}  // namespace sphagnum
