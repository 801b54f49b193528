#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <sphagnum/algorithm.hpp>
#include <sphagnum/elementwise.hpp>
#include <sphagnum/kd_tree.hpp>

#include "background_writer.hpp"
#include "frame.hpp"
#include "gradient/fields.hpp"
#include "gradient/linear_fit.hpp"
#include "neighbors/column_index.hpp"
#include "plugins.hpp"
#include "series.hpp"

namespace sphagnum {
namespace {

/// Nodes are fitted in batches, so that their neighbour lists take some hundred megabytes at most.
constexpr std::size_t nodes_in_batch = std::size_t{1} << 19U;
constexpr const char* count_name = "particle_count";

/// A field's rows in all the groups, one group after another, as reals.
Array joined_rows(const Groups& groups, const std::string& name) {
  const Group& first = *groups[0];
  Array all(first.device(), first.real(), 0, first.field(name).components());
  for (const Group* group : groups) {
    const Array& values = group->field(name).values();
    Array rows = is_real(values.scalar()) ? values.copy()
                                          : elementwise("x", {{"x", values}}, {.scalar = first.real()});
    if (groups.size() == 1) return rows;
    const Array places =
        elementwise("k + start", {{"k", sequence(first.device(), rows.size())}, {"start", all.size()}});
    all.resize(all.size() + rows.size());
    scatter(rows, places, all);
  }
  return all;
}

void append_rows(FrameArray& array, const Array& rows) {
  const std::size_t before = array.bytes.size();
  array.bytes.resize(before + rows.size() * rows.row_bytes());
  rows.read_bytes(0, std::span(array.bytes).subspan(before));
}

class GridStage : public Stage {
 public:
  GridStage(Context& context, const Options& options)
      : context_(context),
        world_(context.world),
        options_(options),
        groups_(context.select(options)),
        period_{world_.period(0), world_.period(1), world_.period(2)},
        series_(context.output, options.text("name").value, "vti", options.where("name")) {
    lands_on_time = true;
    if (groups_.empty())
      throw InputError(options.where("groups"), "'grid' has no group to interpolate; name one");
    for (const char* key : {"fields", "gradients"}) {
      for (const Text& name : listed(key)) context.requested_fields.insert(name.value);
    }
    lay_out_nodes();
    if (options.has("radius") || context.support || world_.spacing) {
      radius_ = options.has("radius") ? options.real("radius")
                : context.support     ? *context.support
                                      : 3 * *world_.spacing;
    }
    if (radius_ > longest_reach(period_)) {
      throw InputError(options.where("radius"),
                       fmt::format("the radius {:g} is not less than half of a periodic range; "
                                   "give 'grid' a shorter 'radius'",
                                   *radius_));
    }
  }

  void prepare() override {
    std::vector<Text> fields =
        options_.has("fields") ? listed("fields") : usual_fields(groups_, options_.where());
    std::vector<Text> gradients = listed("gradients");
    const std::string switched = gradients.size() == 1 ? gradients[0].value : "";
    if (switched == "true" || switched == "false")
      gradients = switched == "true" ? fields : std::vector<Text>{};
    fields.insert(fields.end(), gradients.begin(), gradients.end());
    for (const Group* group : groups_) reads.push_back(&group->position());
    std::set<std::string> arrays{count_name};
    for (const Text& name : fields) {
      if (std::ranges::count(items_, name.value, &Item::name) > 0) continue;
      const FieldDeclaration& field = shared_field(groups_, name);
      Item& item = items_.emplace_back(name.value, field.type);
      if (std::ranges::count(gradients, name.value, &Text::value) > 0)
        item.gradient = gradient_type(field, name.where);
      if (!is_real(groups_[0]->field(name.value).scalar()) && field.count > 1)
        throw InputError(
            name.where,
            fmt::format("'{}' is a list of ids, which cannot be interpolated; leave it out", name.value));
      if (!arrays.insert(name.value).second ||
          (item.gradient && !arrays.insert(name.value + "_gradient").second))
        throw InputError(name.where,
                         fmt::format("with '{}' the grid would have two arrays of one name; list the "
                                     "others in 'fields'",
                                     name.value));
      for (const Group* group : groups_) reads.push_back(&group->field(name.value));
    }
  }

  void start() override { series_.start(); }

  void run() override {
    const Array points = joined_rows(groups_, "position");
    std::vector<Array> values;
    values.reserve(items_.size());
    for (const Item& item : items_) values.push_back(joined_rows(groups_, item.name));
    const double radius = radius_ ? *radius_ : radius_for(points);
    auto arrays = std::make_shared<std::vector<FrameArray>>();
    for (std::size_t first = 0; first < node_count_; first += nodes_in_batch) {
      std::size_t next = 0;
      const auto add = [&](const std::string& name, FieldType type, const Array& rows) {
        first == 0 ? static_cast<void>(arrays->emplace_back(name, type, rows))
                   : append_rows((*arrays)[next++], rows);
      };
      const Array places = node_positions(first, std::min(nodes_in_batch, node_count_ - first));
      const LinearFit fit(points, &places, radius, period_);
      for (std::size_t k = 0; k < items_.size(); ++k) {
        LinearFit::Planes planes = fit.planes(values[k]);
        if (items_[k].name == "position") planes.values = in_scene_coordinates(planes.values);
        add(items_[k].name, items_[k].type, planes.values);
        if (items_[k].gradient) add(items_[k].name + "_gradient", *items_[k].gradient, planes.gradients);
      }
      add(count_name, FieldType::integer, fit.counts());
    }
    // The frame before must be listed before the next is named.
    writer_.wait();
    writer_.submit([this, arrays, file = series_.next_file(), time = context_.time] {
      write_grid(file, *arrays, shape_);
      series_.list(time);
    });
  }

  void finish() override { writer_.wait(); }

  void keep(const State& state) override {
    writer_.wait();
    series_.keep(state);
  }

  double output_bytes() const override {
    double row = sizeof(std::int32_t);
    for (const Item& item : items_)
      row += written_row_bytes(groups_[0]->field(item.name)) * (item.gradient ? 4 : 1);
    return file_bytes(row * static_cast<double>(node_count_));
  }

 private:
  struct Item {
    std::string name;
    FieldType type;
    std::optional<FieldType> gradient;
  };

  std::vector<Text> listed(const char* key) const {
    return options_.has(key) ? options_.names(key) : std::vector<Text>{};
  }

  void lay_out_nodes() {
    if (!options_.has("spacing") && !world_.spacing)
      throw InputError(options_.where(), "'grid' needs the key 'spacing', since the scene has none");
    shape_ = {options_.vector("min"), options_.has("spacing") ? options_.real("spacing") : *world_.spacing};
    Vector nodes{1, 1, 1};
    for (std::size_t axis = 0; axis < world_.axes(); ++axis) {
      const double length = options_.vector("max").at(axis) - shape_.corner.at(axis);
      if (length < 0)
        throw InputError(options_.where("max"),
                         fmt::format("'max' must not lie below 'min' along {}", axis_names(3)[axis]));
      nodes.at(axis) = std::floor(length / shape_.spacing + 1e-6) + 1;
    }
    if (const double count = nodes[0] * nodes[1] * nodes[2]; count > 0x1p30) {
      throw InputError(options_.where("spacing"),
                       fmt::format("this grid would have {:.3g} nodes, and can have 2^30 at most; "
                                   "check the units, or widen the spacing",
                                   count));
    }
    for (std::size_t axis = 0; axis < 3; ++axis) {
      shape_.nodes.at(axis) = static_cast<int>(nodes.at(axis));
      node_count_ *= static_cast<std::size_t>(nodes.at(axis));
    }
  }

  /// Counted from the origin, as the particles' are.
  Array node_positions(std::size_t first, std::size_t count) const {
    std::vector<double> positions;
    positions.reserve(count * world_.axes());
    for (std::size_t node = first; node < first + count; ++node) {
      for (std::size_t axis = 0, rest = node; axis < world_.axes(); ++axis) {
        const auto nodes = static_cast<std::size_t>(shape_.nodes.at(axis));
        positions.push_back(shape_.corner.at(axis) - world_.origin.at(axis) +
                            static_cast<double>(rest % nodes) * shape_.spacing);
        rest /= nodes;
      }
    }
    Array places(context_.device, world_.real, count, world_.dimensions);
    places.write_converted(positions);
    return places;
  }

  Array in_scene_coordinates(const Array& positions) const {
    const std::vector<double> origin(world_.origin.begin(), world_.origin.begin() + world_.dimensions);
    return elementwise("x + origin", {{"x", positions}, {"origin", origin}});
  }

  /// For a cloud with no spacing: half again the median distance to the 16th neighbour.
  double radius_for(const Array& points) const {
    const int k = static_cast<int>(std::min<std::size_t>(17, points.size()));
    if (k < 2) return std::min(shape_.spacing, longest_reach(period_));
    const std::size_t stride = points.size() / 1000 + 1;
    const Array picks = elementwise(
        "k * stride", {{"k", sequence(points.device(), points.size() / stride)}, {"stride", stride}});
    const std::vector<double> distances =
        KdTree(points, {.period = period_}).nearest(gather(points, picks), k).distances.read_converted();
    std::vector<double> farthest;
    for (auto row = distances.begin(); row != distances.end(); row += k) farthest.push_back(row[k - 1]);
    std::ranges::sort(farthest);
    const double median = farthest[farthest.size() / 2];
    return std::min(median > 0 ? 1.5 * median : shape_.spacing, longest_reach(period_));
  }

  Context& context_;
  const World& world_;
  Options options_;
  Groups groups_;
  Period period_;
  GridShape shape_;
  std::size_t node_count_ = 1;
  std::optional<double> radius_;
  std::vector<Item> items_;
  Series series_;
  /// Last, so that its job ends before the series does.
  BackgroundWriter writer_;
};

}  // namespace

void add_grid(Registry& registry) {
  registry.add(StageType{
      .name = "grid",
      .doc =
          "Interpolates fields onto a regular grid, exactly where they are linear, and writes NAME.pvd and "
          "NAME/*.vti. Nodes outside the particles hold NaN, and 0 in the array `particle_count`. Steps are "
          "shortened to land on its times.",
      .parameters = {{.name = "name",
                      .type = ParameterType::name,
                      .doc = "Of its files.",
                      .default_value = yaml("grid")},
                     {.name = "min", .type = ParameterType::vector, .doc = "The first node.", .unit = "m"},
                     {.name = "max",
                      .type = ParameterType::vector,
                      .doc =
                          "Nodes go up to here. Along an axis on which it equals `min`, the grid is a slice.",
                      .unit = "m"},
                     {.name = "spacing",
                      .doc = "Between nodes. Default: the scene's.",
                      .unit = "m",
                      .optional = true,
                      .positive = true},
                     {.name = "fields",
                      .type = ParameterType::names,
                      .doc = "Default: all reals but scratch.",
                      .optional = true},
                     {.name = "gradients",
                      .type = ParameterType::names,
                      .doc = "The fields `f` that also get the array `f_gradient`, or `true` for all.",
                      .optional = true},
                     every_parameter(),
                     groups_parameter(),
                     radius_parameter("the scheme's support, or else 3 of the scene's spacings, or else one "
                                      "that holds some 50 particles")},
      .make = construct<GridStage>,
      .phase = Phase::output});
}

}  // namespace sphagnum
