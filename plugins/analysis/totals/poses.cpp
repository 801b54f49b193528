#include <fmt/format.h>

#include <algorithm>
#include <sphagnum/support/vectors.hpp>

#include "built_in_plugins.hpp"
#include "sums.hpp"

namespace sphagnum {
namespace {

class Poses : public Stage {
 public:
  Poses(Context& context, const Options& options)
      : context_(context),
        group_(context.group(options.text("of"))),
        file_(options.text("name").value + ".csv") {
    if (group_.kind() != GroupKind::body)
      throw InputError(options.where("of"), fmt::format("'{}' is of the kind '{}'; name a group of bodies",
                                                        group_.name(), name_of(group_.kind())));
    context.output.claim(file_, options.where("name"));
  }

  void start() override {
    std::vector<std::string> columns{"body"};
    for (const char* vector : {"center_", "velocity_"}) {
      for (const std::string& axis : axis_names(context_.world.dimensions)) columns.push_back(vector + axis);
    }
    std::ranges::copy(angle_columns(context_.world.dimensions), std::back_inserter(columns));
    columns.emplace_back("displacement");
    table_.emplace(context_.output, file_, columns);
  }

  void run() override {
    const World& world = context_.world;
    double number = 0;
    for (const Pose& pose : context_.solids().poses(group_)) {
      std::vector<double> row{number++};
      for (const Vector& vector : {pose.center, pose.velocity})
        row.insert(row.end(), vector.begin(), vector.begin() + world.dimensions);
      std::ranges::copy(angles_of(world.dimensions, pose), std::back_inserter(row));
      row.push_back(length(world.separation(pose.center, pose.pivot)));
      table_->add_row(context_.time, row);
    }
  }

  double output_bytes() const override {
    return 80.0 * context_.world.dimensions * static_cast<double>(context_.solids().inertias(group_).size());
  }

 private:
  Context& context_;
  const Group& group_;
  std::string file_;
  std::optional<Table> table_;
};

}  // namespace

void add_poses(Registry& registry) {
  registry.add(StageType{
      .name = "poses",
      .doc = "Writes NAME.csv with a row for each body of a group: its number `body`, its `center` and "
             "`velocity`, and its angles "
             "and `displacement` since the start.",
      .parameters = {{.name = "name",
                      .type = ParameterType::text,
                      .doc = "The table's name.",
                      .default_value = yaml("poses")},
                     {.name = "of", .type = ParameterType::text, .doc = "It is the group of bodies."},
                     every_parameter()},
      .make = construct<Poses>,
      .phase = Phase::output,
      .runs_split = true});
}

}  // namespace sphagnum
