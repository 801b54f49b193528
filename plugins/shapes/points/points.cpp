// Fits what a file of points holds to a scene.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <sphagnum/bounded_shape.hpp>
#include <utility>

#include <sphagnum/internal/concurrent_shape.hpp>
#include <sphagnum/support/point_file.hpp>
#include <sphagnum/support/table_file.hpp>
#include "built_in_plugins.hpp"

namespace sphagnum {
namespace {

SceneFields fields_of(const Context& context, const Options& options) {
  FieldUnits units{{"position", "m"}};
  for (const Group* group : context.groups) {
    for (const Field* field : group->fields()) {
      if (!field->declaration().unit.empty())
        units.emplace(lower_case(field->name()), field->declaration().unit);
    }
  }
  const std::vector<Text> chosen = options.has("fields") ? options.names("fields") : std::vector<Text>{};
  return {units, [&context, chosen](const std::string& name) {
            return context.is_wanted(name) || std::ranges::count(chosen, name, &Text::value) > 0 ||
                   std::ranges::any_of(context.groups, [&](const Group* group) { return group->find(name); });
          }};
}

/// A name that formulas can spell: `Air temp.` becomes `Air_temp`, and `2nd` becomes `field_2nd`.
std::string as_identifier(const std::string& name) {
  std::string result;
  for (const char letter : name) {
    if (is_identifier(std::string{'a', letter})) {
      result += letter;
    } else if (!result.ends_with('_')) {
      result += '_';
    }
  }
  if (is_identifier(name)) return name;
  result.erase(result.find_last_not_of('_') + 1).erase(0, result.find_first_not_of('_'));
  return is_identifier(result) ? result : "field_" + result;
}

/// Takes away the zeros with which 2-D vectors and matrices are padded to three dimensions.
void unpad(PointFile::Values& values) {
  if (values.components != 3 && values.components != 9) return;
  std::vector<double> kept;
  for (std::size_t k = 0; k < values.numbers.size(); ++k) {
    const bool is_padding = k % 3 == 2 || k % values.components >= 6;
    if (is_padding && values.numbers[k] != 0) return;
    if (!is_padding) kept.push_back(values.numbers[k]);
  }
  values.numbers = std::move(kept);
  values.components = values.components == 3 ? 2 : 4;
}

class PointsShape : public BoundedShape, public ConcurrentShape {
 public:
  PointsShape(const Context& context, const Options& options, VtkPointReader read_vtk)
      : context_(context), where_(options.where("file")), name_(options.text("file").value) {
    PointFile file = read(options, read_vtk);
    if (file.title_lines > 0)
      say(LogLevel::info, fmt::format("has {} lines of title above its table", file.title_lines));
    if (file.positions.empty()) say(LogLevel::warning, "holds no points");
    take_positions(options, file);
    take_fields(options, file);
  }

  double estimated_count() const override { return static_cast<double>(particles_.positions.size()); }
  Particles fill() const override { return particles_; }
  bool contains(const Vector& /*point*/) const override { return false; }
  Box bounds() const override { return Box::none(); }
  bool is_given() const override { return true; }

 private:
  void say(LogLevel level, const std::string& what) const {
    context_.log(level, fmt::format("{}: '{}' {}", where_.text(), name_, what));
  }
  [[noreturn]] void refuse(const std::string& why) const {
    throw InputError(where_, fmt::format("'{}' {}", name_, why));
  }

  PointFile read(const Options& options, VtkPointReader read_vtk) const {
    const std::filesystem::path path = options.path("file");
    const std::string extension = lower_case(path.extension().string());
    const auto is_any = [&](std::initializer_list<std::string_view> list) {
      return std::ranges::count(list, extension) > 0;
    };
    if (is_any({".csv", ".tsv", ".xyz", ".txt", ".dat", ".asc", ".pts"}))
      return read_table_points({path.native(), read_file(path, where_)}, where_,
                               options.has("columns") ? options.names("columns") : std::vector<Text>{},
                               fields_of(context_, options));
    if (!is_any({".ply", ".vtk", ".vtp", ".vtu"}))
      refuse("is no known kind of point file; use .csv, .xyz, .ply, .vtk, .vtp or .vtu");
    if (options.has("columns"))
      throw InputError(options.where("columns"), "a VTK or PLY file names its own arrays; remove 'columns'");
    if (extension == ".ply")
      return read_ply_points({path.native(), read_file(path, where_)}, where_, fields_of(context_, options));
    if (read_vtk == nullptr) refuse("needs VTK; link sphagnum::vtk and call add_vtk_plugins(), or use CSV");
    return read_vtk(path, where_);
  }

  /// The metres in one of the file's numbers, along each axis. A `scale` takes the place of the file's unit.
  Vector scales(const Options& options, const PointFile& file) const {
    if (!options.has("scale")) {
      if (file.unit_flaw) throw InputError(*file.unit_flaw);
      for (const std::string& warning : file.unit_warnings) context_.log(LogLevel::warning, warning);
      return file.unit_lengths;
    }
    const double scale = options.real("scale");
    const auto lengths = std::span(file.unit_lengths).first(file.has_depth ? context_.world.axes() : 2);
    const auto is_other = [&](double length) { return std::abs(length / scale - 1) > 1e-9; };
    if (!file.unit.empty() && !file.unit_flaw && std::ranges::any_of(lengths, is_other)) {
      say(LogLevel::warning,
          fmt::format("gives positions in '{}', but 'scale' makes each of those {:g} m; remove 'scale' "
                      "to use the file's unit",
                      file.unit, scale));
    }
    return {scale, scale, scale};
  }

  void take_positions(const Options& options, PointFile& file) {
    const Vector scale = scales(options, file);
    if (!file.has_depth && context_.world.dimensions == 3)
      refuse("has no column z, but the scene has 3 dimensions; add the column, or set 'dimensions: 2'");
    const Vector shift = options.has("translate") ? options.vector("translate") : Vector{};
    PointFile::Values depth{"z"};
    for (std::size_t k = 0; k < file.positions.size(); ++k) {
      Vector& point = file.positions[k];
      for (std::size_t axis = 0; axis < 3; ++axis)
        point.at(axis) = scale.at(axis) * point.at(axis) + shift.at(axis);
      if (!std::isfinite(point[0] + point[1] + point[2]))
        refuse(
            fmt::format("has point {} at ({}), which is not finite; remove it", k, fmt::join(point, ", ")));
      if (context_.world.dimensions == 2) depth.numbers.push_back(std::exchange(point[2], 0));
    }
    particles_.positions = std::move(file.positions);
    if (std::ranges::count(depth.numbers, 0.0) == std::ssize(depth.numbers)) return;
    say(LogLevel::warning,
        "has points off the plane z = 0, but the scene has 2 dimensions; their z becomes a field");
    file.arrays.push_back(std::move(depth));
  }

  void take_fields(const Options& options, PointFile& file) {
    const std::vector<Text> chosen = options.has("fields") ? options.names("fields") : std::vector<Text>{};
    std::vector<std::string> known;
    for (PointFile::Values& values : file.arrays) {
      const std::string& name = known.emplace_back(as_identifier(values.name));
      const auto names_it = [&](const Text& text) { return text.value == name || text.value == values.name; };
      if (options.has("fields") && std::ranges::none_of(chosen, names_it)) continue;
      if (values.flaw) throw InputError(*values.flaw);
      if (values.unit_note) say(values.unit_note->first, values.unit_note->second);
      if (name != values.name)
        say(LogLevel::info, fmt::format("has '{}', which becomes the field '{}'", values.name, name));
      if (context_.world.dimensions == 2) unpad(values);
      if (!particles_.fields.emplace(name, std::move(values.numbers)).second)
        refuse(fmt::format("would give two fields named '{}'; rename '{}' in the file", name, values.name));
    }
    for (const Text& name : chosen) {
      if (particles_.fields.contains(as_identifier(name.value))) continue;
      throw InputError(name.where, fmt::format("'{}' has no numbers named '{}'; {}", name_, name.value,
                                               suggestion(name.value, known)));
    }
    if (options.has("fields")) return;
    for (const std::string& part : file.left_out)
      say(LogLevel::warning, fmt::format("has {}; it is left out", part));
  }

  const Context& context_;
  Location where_;
  std::string name_;
  Particles particles_;
};

}  // namespace

ShapeType points_shape(VtkPointReader read_vtk) {
  return {
      "points",
      "The points of a file, read in double precision. Its other columns or arrays become fields.",
      {{.name = "file",
        .type = ParameterType::path,
        .doc = "CSV with a header that names x, y and z; XYZ; PLY; or VTK (.vtk, .vtp, .vtu)."},
       {.name = "columns",
        .type = ParameterType::names,
        .doc = "Names for all the columns of a table, in place of its header. Default without one: x, y, z, "
               "column_4 and so on.",
        .optional = true},
       {.name = "fields",
        .type = ParameterType::names,
        .doc = "The columns or arrays that become fields. Default: all that hold numbers.",
        .optional = true},
       {.name = "scale",
        .doc =
            "The metres in one unit of the positions. Default: by the unit that the file names, or else 1.",
        .optional = true,
        .positive = true},
       {.name = "translate",
        .type = ParameterType::vector,
        .doc = "Is then added to them.",
        .unit = "m",
        .optional = true}},
      [read_vtk](Context& context, const Options& options) {
        return std::make_unique<PointsShape>(context, options, read_vtk);
      }};
}

void add_points(Registry& registry) { registry.add(points_shape(nullptr)); }

}  // namespace sphagnum
