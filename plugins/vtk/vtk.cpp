#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <sphagnum/built_in.hpp>

#include "background_writer.hpp"
#include "frame.hpp"
#include "plugins.hpp"
#include "series.hpp"

namespace sphagnum {
namespace {

class VtkStage : public Stage {
 public:
  VtkStage(Context& context, const Options& options) : context_(context) {
    lands_on_time = true;
    if (options.has("fields")) names_ = options.names("fields");
    for (const Text& name : names_.value_or(std::vector<Text>{})) context.requested_fields.insert(name.value);
    for (Group* group : options.has("groups") ? context.select(options) : context.groups) {
      outputs_.push_back({group, Series(context.output, group->name(), "vtp", options.where())});
    }
  }

  void prepare() override {
    std::vector<std::string> known;
    for (Output& output : outputs_) {
      output.fields = {&output.group->position(), &output.group->id()};
      for (const Field* field : output.group->fields()) {
        const FieldDeclaration& declaration = field->declaration();
        if (declaration.role == FieldRole::internal) continue;
        known.push_back(field->name());
        const bool is_wanted = names_ ? std::ranges::count(*names_, field->name(), &Text::value) > 0
                                      : declaration.role != FieldRole::scratch || declaration.output;
        if (is_wanted && std::ranges::count(output.fields, field) == 0) output.fields.push_back(field);
      }
      reads.insert(reads.end(), output.fields.begin(), output.fields.end());
    }
    for (const Text& name : names_.value_or(std::vector<Text>{})) {
      if (std::ranges::count(known, name.value) > 0) continue;
      throw InputError(name.where, fmt::format("none of these groups has a field '{}'; {}", name.value,
                                               suggestion(name.value, known)));
    }
  }

  void start() override {
    for (Output& output : outputs_) output.series.start();
  }

  void run() override {
    std::vector<std::function<void()>> jobs;
    for (Output& output : outputs_) {
      auto arrays = std::make_shared<std::vector<FrameArray>>();
      for (const Field* field : output.fields) arrays->emplace_back(*field);
      const bool is_new = !output.last_arrays || *arrays != *output.last_arrays;
      if (is_new) output.last_file = output.series.next_file();
      if (output.group->kind() == GroupKind::wall) output.last_arrays = arrays;
      jobs.emplace_back([=, &series = output.series, file = output.last_file, time = context_.time,
                         origin = context_.world.origin] {
        if (is_new) write_particles(file, *arrays, origin);
        series.list(time, file);
      });
    }
    writer_.submit([jobs = std::move(jobs)] {
      for (const auto& job : jobs) job();
    });
  }

  void finish() override { writer_.wait(); }

 private:
  struct Output {
    const Group* group;
    Series series;
    std::vector<const Field*> fields;
    /// A wall's last frame. If the next is the same, the series lists that file again.
    std::shared_ptr<const std::vector<FrameArray>> last_arrays;
    std::filesystem::path last_file;
  };

  Context& context_;
  std::optional<std::vector<Text>> names_;
  std::deque<Output> outputs_;
  /// Last, so that its job ends before the series do.
  BackgroundWriter writer_;
};

}  // namespace

void add_vtk_plugins(Registry& registry) {
  add_grid(registry);
  registry.shapes.insert_or_assign("points", points_shape(read_vtk_points));
  registry.add(StageType{.name = "vtk",
                         .doc = "Writes each group as GROUP.pvd and GROUP/*.vtp, for ParaView. Steps are "
                                "shortened to land on its times.",
                         .parameters = {every_parameter(),
                                        groups_parameter("all"),
                                        {.name = "fields",
                                         .type = ParameterType::names,
                                         .doc = "The fields besides `id`. Default: all but scratch.",
                                         .optional = true}},
                         .make = construct<VtkStage>,
                         .phase = Phase::output});
}

}  // namespace sphagnum
