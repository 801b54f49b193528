#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <sphagnum/algorithm.hpp>
#include <sphagnum/elementwise.hpp>
#include <sphagnum/kd_tree.hpp>

#include <sphagnum/support/candidates.hpp>
#include <sphagnum/support/column_index.hpp>
#include <sphagnum/support/field_choice.hpp>
#include <sphagnum/support/linear_fit.hpp>
#include <sphagnum/support/running_mean.hpp>
#include "background_writer.hpp"
#include "built_in_vtk_plugins.hpp"
#include "grid_nodes.hpp"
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
        period_(world_.periods()),
        nodes_(context, options),
        encoding_(encoding_of(options)),
        series_(context.output, options.text("name").value, "vti", options.where("name")) {
    lands_on_time = true;
    if (groups_.empty())
      throw InputError(options.where("groups"), "'grid' has no group to interpolate; name one");
    for (const char* key : {"fields", "gradients"}) {
      for (const Text& name : listed(key)) context.requested_fields.insert(name.value);
    }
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

  void run() override { write(interpolate()); }

  /// Only the first rank gets any values.
  std::vector<FrameArray> interpolate() const {
    const Array own = joined_rows(groups_, "position");
    const double radius = radius_ ? *radius_ : radius_for(own);
    const Box box = box_around(own);
    std::vector<std::uint32_t> numbers = nodes_.numbers_in(Territory(context_, box, radius));
    const Surroundings near(context_, own, numbers.empty() ? Box::none() : box, 2 * radius);
    std::vector<Array> values;
    values.reserve(items_.size());
    for (const Item& item : items_) values.push_back(near.rows_of(joined_rows(groups_, item.name)));
    std::vector<FrameArray> arrays = fit_at(numbers, near.rows_of(own), values, radius);
    nodes_.assemble(std::move(numbers), arrays);
    return arrays;
  }

  void write(std::vector<FrameArray> arrays) {
    if (context_.ranks.index() > 0) return;
    // The frame before must be listed before the next is named.
    writer_.wait();
    writer_.submit([this, arrays = std::move(arrays), file = series_.next_file(), time = context_.time] {
      write_grid(file, arrays, nodes_.shape(), encoding_);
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
    return file_bytes(row * static_cast<double>(nodes_.count()), encoding_);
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

  std::vector<FrameArray> fit_at(std::span<const std::uint32_t> numbers, const Array& points,
                                 const std::vector<Array>& values, double radius) const {
    std::vector<FrameArray> arrays;
    // With no nodes too, for the arrays' names and types.
    for (std::size_t first = 0; first == 0 || first < numbers.size(); first += nodes_in_batch) {
      std::size_t next = 0;
      const auto add = [&](const std::string& name, FieldType type, const Array& rows) {
        first == 0 ? static_cast<void>(arrays.emplace_back(name, type, rows))
                   : append_rows(arrays[next++], rows);
      };
      const Array places =
          nodes_.positions(numbers.subspan(first, std::min(nodes_in_batch, numbers.size() - first)));
      const LinearFit fit(points, &places, radius, period_);
      for (std::size_t k = 0; k < items_.size(); ++k) {
        LinearFit::Planes planes = fit.planes(values[k]);
        if (items_[k].name == "position") planes.values = in_scene_coordinates(planes.values);
        add(items_[k].name, items_[k].type, planes.values);
        if (items_[k].gradient) add(items_[k].name + "_gradient", *items_[k].gradient, planes.gradients);
      }
      add(count_name, FieldType::integer, fit.counts());
    }
    return arrays;
  }

  Array in_scene_coordinates(const Array& positions) const {
    const std::vector<double> origin(world_.origin.begin(), world_.origin.begin() + world_.dimensions);
    return elementwise("x + origin", {{"x", positions}, {"origin", origin}});
  }

  /// For a cloud with no spacing: half again the median distance to the 16th neighbour.
  double radius_for(const Array& points) const {
    const std::size_t total = context_.ranks.sum(points.size());
    const int k = static_cast<int>(std::min<std::size_t>(17, total));
    if (k < 2) return std::min(nodes_.shape().spacing, longest_reach(period_));
    // By id, so that the sample does not depend on the particles' order, or on their ranks.
    std::vector<std::int32_t> is_picked;
    for (const Group* group : groups_) {
      for (const std::int32_t id : group->id().values().read<std::int32_t>())
        is_picked.push_back(
            static_cast<std::size_t>(id) * 2'654'435'761U % (1ULL << 32U) < (1000ULL << 32U) / total ? 1 : 0);
    }
    const Array sample = gather(points, compact(Array(points.device(), is_picked)));
    const KdTree tree(candidates_for_nearest(context_, points, sample, k).rows_of(points),
                      {.period = period_});
    const std::vector<double> distances =
        context_.ranks.join(tree.nearest(sample, k).distances.read_converted());
    std::vector<double> farthest;
    for (auto row = distances.begin(); row != distances.end(); row += k) farthest.push_back(row[k - 1]);
    std::ranges::sort(farthest);
    const double median = farthest.empty() ? 0 : farthest[farthest.size() / 2];
    return std::min(median > 0 ? 1.5 * median : nodes_.shape().spacing, longest_reach(period_));
  }

  Context& context_;
  const World& world_;
  Options options_;
  Groups groups_;
  Period period_;
  GridNodes nodes_;
  Encoding encoding_;
  std::optional<double> radius_;
  std::vector<Item> items_;
  Series series_;
  /// Last, so that its job ends before the series does.
  BackgroundWriter writer_;
};

/// Calls `visit` with each real of the arrays.
template <class Visit>
void for_each_real(std::vector<FrameArray>& arrays, const Visit& visit) {
  for (FrameArray& array : arrays) {
    if (!is_real(array.scalar)) continue;
    visit_scalar(array.scalar, [&](auto value) {
      for (std::size_t first = 0; first < array.bytes.size(); first += sizeof(value)) {
        std::memcpy(&value, &array.bytes[first], sizeof(value));
        value = static_cast<decltype(value)>(visit(static_cast<double>(value)));
        std::memcpy(&array.bytes[first], &value, sizeof(value));
      }
    });
  }
}

/// The stage `average` on a grid.
class GridAverage : public GridStage {
 public:
  GridAverage(Context& context, const Options& grid, const Options& average)
      : GridStage(context, grid), mean_(context, average) {
    // A sample takes as long as a few steps. In this many, the fastest fluid moves one kernel radius.
    steps_between_samples = 20;
  }

  void sample() override {
    if (!mean_.has_begun()) return;
    std::vector<FrameArray> arrays = interpolate();
    mean_.add(reals_of(arrays));
  }

  void run() override {
    if (!mean_.has_begun()) return;
    std::vector<FrameArray> arrays = interpolate();
    const std::vector<double> means = mean_.means(reals_of(arrays));
    auto next = means.begin();
    for_each_real(arrays, [&](double) { return *next++; });
    write(std::move(arrays));
  }

  void keep(const State& state) override {
    GridStage::keep(state);
    mean_.keep(state.part("_mean"));
  }

 private:
  static std::vector<double> reals_of(std::vector<FrameArray>& arrays) {
    std::vector<double> reals;
    for_each_real(arrays, [&](double value) { return reals.emplace_back(value); });
    return reals;
  }

  RunningMean mean_;
};

void add_grid_to_average(Registry& registry) {
  const auto average = registry.stages.find("average");
  if (average == registry.stages.end()) return;
  average->second.make = [at_probes = average->second.make,
                          parameters = registry.stages.at("grid").parameters](
                             Context& context, const Options& options) -> std::unique_ptr<Stage> {
    if (!options.has("grid")) return at_probes(context, options);
    for (const char* key : {"at", "to", "count", "labels", "follow"}) {
      if (options.has(key))
        throw InputError(options.where(key),
                         fmt::format("'{}' is for probes; leave it out, or the 'grid'", key));
    }
    Setting keys = options.setting("grid");
    for (const char* key : {"name", "fields", "groups", "radius"}) {
      if (!options.has(key) || keys.find(key) != nullptr) continue;
      keys.keys.push_back({key, options.where(key)});
      keys.items.push_back(options.setting(key));
    }
    return std::make_unique<GridAverage>(
        context, Options(keys, parameters, context.world.constants, "'grid'"), options);
  };
}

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
                                      "that holds some 50 particles"),
                     encoding_parameter()},
      .make = construct<GridStage>,
      .phase = Phase::output,
      .runs_split = true});
  add_grid_to_average(registry);
}

}  // namespace sphagnum
