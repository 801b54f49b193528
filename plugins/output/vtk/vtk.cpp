#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <sphagnum/built_in.hpp>
#include <sphagnum/internal/drawing.hpp>
#include <sphagnum/internal/group_notes.hpp>
#include <sphagnum/support/vectors.hpp>

#include "background_writer.hpp"
#include "built_in_vtk_plugins.hpp"
#include "frame.hpp"
#include "series.hpp"
#include "solid_surface.hpp"

namespace sphagnum {
namespace {

class VtkStage : public Stage {
 public:
  VtkStage(Context& context, const Options& options)
      : context_(context), where_(options.where()), encoding_(encoding_of(options)) {
    lands_on_time = true;
    if (options.has("fields")) names_ = options.names("fields");
    for (const Text& name : names_.value_or(std::vector<Text>{})) context.requested_fields.insert(name.value);
    for (Group* group : options.has("groups") ? context.select(options) : context.groups) {
      outputs_.push_back(
          {group, Series(context.output, group->name(), "vtp", options.where(), context.ranks)});
    }
  }

  void prepare() override {
    std::vector<std::string> known;
    for (Output& output : outputs_) {
      if (SolidSurface::is_had_by(context_, *output.group) && context_.ranks.index() == 0)
        surfaces_.emplace_back(context_, *output.group, where_, encoding_);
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
    for (const Drawing& drawing : drawings_of(context_)) {
      // Of several such stages, the first has it.
      if (context_.ranks.index() == 0 && !context_.output.claims().contains(drawing.name + ".pvd"))
        drawings_.push_back({drawing, Series(context_.output, drawing.name, "vtp", where_)});
    }
    for (const Text& name : names_.value_or(std::vector<Text>{})) {
      if (std::ranges::count(known, name.value) > 0) continue;
      throw InputError(name.where, fmt::format("none of these groups has a field '{}'; {}", name.value,
                                               suggestion(name.value, known)));
    }
  }

  void start() override {
    for (Output& output : outputs_) {
      output.series.start();
      if (is_elastic(*output.group) && SolidSurface::is_had_by(context_, *output.group))
        output.vertices.emplace(SolidSurface::vertices_of(context_, *output.group));
    }
    for (SolidSurface& surface : surfaces_) surface.start();
    for (Drawn& drawn : drawings_) drawn.series.start();
  }

  void run() override {
    writer_.wait();
    for (Output& output : outputs_) {
      const bool is_wall = output.group->kind() == GroupKind::wall;

      for (std::size_t k = 0; k < output.fields.size(); ++k) {
        if (k < output.arrays.size()) {
          output.arrays[k].refresh(*output.fields[k], output.group->size());
        } else {
          output.arrays.emplace_back(*output.fields[k], output.group->size());
        }
      }
      std::uint64_t digest = 0;
      for (const FrameArray& array : std::span(output.arrays).first(is_wall ? output.arrays.size() : 0))
        digest = digest_of(array.bytes, digest);
      output.file = is_wall ? output.series.next_file(digest) : output.series.next_file();
    }
    std::map<const Group*, std::vector<Vector>> deformed;
    for (const Output& output : outputs_) {
      if (output.vertices) deformed[output.group] = output.vertices->places();
    }
    for (SolidSurface& surface : surfaces_) surface.take(std::move(deformed[&surface.group()]));
    for (Drawn& drawn : drawings_) write_drawing(drawn);
    if (context_.ranks.is_split()) return write_in_pieces();
    writer_.submit([this, time = context_.time] {
      write_groups();
      for (Output& output : outputs_) output.series.list(time);
      for (SolidSurface& surface : surfaces_) surface.write(time);
    });
  }

  void finish() override { writer_.wait(); }

  void keep(const State& state) override {
    writer_.wait();
    for (Output& output : outputs_) output.series.keep(state);
    for (SolidSurface& surface : surfaces_) surface.keep(state);
    for (Drawn& drawn : drawings_) drawn.series.keep(state);
  }

  double output_bytes() const override {
    double sum = 0;
    for (const Output& output : outputs_) {
      // Each particle is also a cell, of two integers.
      double row = 2 * sizeof(std::int32_t);
      for (const Field* field : output.fields) row += written_row_bytes(*field);
      if (!is_stored_once(output))
        sum += file_bytes(row * static_cast<double>(output.group->size()), encoding_);
    }
    for (const SolidSurface& surface : surfaces_) sum += surface.bytes();
    return sum;
  }

 private:
  struct Output {
    const Group* group;
    Series series;
    std::vector<const Field*> fields;
    std::vector<FrameArray> arrays;
    /// None if a wall is as it was in the frame before, whose file the series then lists again.
    std::optional<std::filesystem::path> file;
    /// Of an elastic group's meshes.
    std::optional<MaterialPoints> vertices;
  };

  struct Drawn {
    Drawing drawing;
    Series series;
  };

  void write_drawing(Drawn& drawn) const {
    auto [points, ends, values] = drawn.drawing.draw();
    const Vector& origin = context_.world.origin;
    for (Vector& point : points) point = point - origin;
    write_facets(drawn.series.next_file(),
                 {std::move(points), 2, std::move(ends), drawn.drawing.array, std::move(values)}, origin,
                 encoding_);
    drawn.series.list(context_.time);
  }

  /// Large groups are encoded side by side, so that a frame takes only as long as its largest file.
  void write_groups() const {
    constexpr std::size_t position_bytes_for_thread = 1'000'000;
    std::vector<std::future<void>> jobs;
    for (const Output& output : outputs_) {
      if (!output.file) continue;
      const bool is_large = output.arrays[0].bytes.size() > position_bytes_for_thread;
      jobs.push_back(std::async(is_large ? std::launch::async : std::launch::deferred, [this, &output] {
        write_particles(*output.file, output.arrays, context_.world.origin, encoding_);
      }));
    }
    for (std::future<void>& job : jobs) job.get();
  }

  /// Not in the background, since a frame may be listed only once every rank has written its piece.
  void write_in_pieces() {
    const Vector& origin = context_.world.origin;
    context_.ranks.together([&] { write_groups(); });
    if (context_.ranks.index() > 0) return;
    for (Output& output : outputs_) {
      if (output.file) output.series.join_pieces(declare_pieces(output.arrays, origin));
      output.series.list(context_.time);
    }
    for (SolidSurface& surface : surfaces_) surface.write(context_.time);
  }

  /// As far as can be told before the run.
  bool is_stored_once(const Output& output) const {
    const Group& group = *output.group;
    return group.kind() == GroupKind::wall && !context_.solids().moves(group) &&
           std::ranges::all_of(output.fields, [&](const Field* field) {
             return context_.stages_writing(group, field->name()).empty() &&
                    context_.stages_writing(group, field->declaration().rate).empty();
           });
  }

  Context& context_;
  Location where_;
  Encoding encoding_;
  std::optional<std::vector<Text>> names_;
  std::deque<Output> outputs_;
  std::deque<SolidSurface> surfaces_;
  std::deque<Drawn> drawings_;
  /// Last, so that its job ends before the series do.
  BackgroundWriter writer_;
};

void write_whole_group(const std::filesystem::path& path, const Group& group, const World& world) {
  std::vector<FrameArray> arrays{{group.position(), group.size()}};
  for (const Field* field : group.fields()) {
    if (field != &group.position() && !field->name().starts_with('_'))
      arrays.emplace_back(*field, group.size());
  }
  write_particles(path, arrays, world.origin, Encoding::base64);
}

}  // namespace

void add_vtk_plugins(Registry& registry) {
  registry.write_group = write_whole_group;
  add_grid(registry);
  add_mesh(registry);
  add_surface(registry);
  registry.shapes.insert_or_assign("points", points_shape(read_vtk_points));
  registry.add(
      StageType{.name = "vtk",
                .doc = "Writes each group as GROUP.pvd and GROUP/*.vtp, for ParaView, and the "
                       "meshes of a solid as GROUP_surface.pvd, and a mooring's lines as NAME.pvd. Steps are "
                       "shortened to land on its times.",
                .parameters = {every_parameter(),
                               groups_parameter("all"),
                               {.name = "fields",
                                .type = ParameterType::names,
                                .doc = "The fields besides `id`. Default: all but scratch.",
                                .optional = true,
                                .on_change = Parameter::OnChange::goes_on},
                               encoding_parameter()},
                .make = construct<VtkStage>,
                .phase = Phase::output,
                .runs_split = true});
}

}  // namespace sphagnum
