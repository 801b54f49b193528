#pragma once
#include <sphagnum/registry.hpp>

namespace sphagnum {

/// What a file of points holds, whatever the scene's dimensions.
struct PointFile {
  struct Values {
    /// As the file spells it.
    std::string name;
    std::size_t components = 1;
    /// Row after row.
    std::vector<double> numbers;
    /// Thrown if the scene wants these values.
    std::optional<InputError> flaw;
    /// What became of their unit, if that is worth a message.
    std::optional<std::pair<LogLevel, std::string>> unit_note;
  };

  std::vector<Vector> positions;
  /// Whether the file gives z.
  bool has_depth = true;
  /// Of the positions, if the file names one other than metres. They are not yet converted.
  std::string unit;
  /// The metres in that unit along each axis.
  Vector unit_lengths{1, 1, 1};
  /// Thrown unless the scene gives a `scale`, if the file leaves that unit in doubt.
  std::optional<InputError> unit_flaw;
  /// Warnings of units that the file mentions, but not for a column. A `scale` silences them too.
  std::vector<std::string> unit_warnings;
  std::vector<Values> arrays;
  /// Descriptions of what cannot become a field, such as "the text column 'label'".
  std::vector<std::string> left_out;
  int title_lines = 0;
};

/// The units of the scene's fields, by the fields' names in lower case.
using FieldUnits = std::map<std::string, std::string>;

/// What the scene knows of the fields that a table's columns may become.
struct SceneFields {
  FieldUnits units;
  /// Whether the scene refers to a field of that name.
  std::function<bool(const std::string&)> mentions = [](const std::string&) { return false; };
};

/// A CSV file with a header, or an XYZ file with or without. `names` stand for a header that is missing.
PointFile read_table_points(Source file, const Location& named_at, const std::vector<Text>& names,
                            const SceneFields& scene = {});

/// The vertices of a PLY file, with their properties.
PointFile read_ply_points(Source file, const Location& named_at, const SceneFields& scene);

using VtkPointReader = PointFile (*)(const std::filesystem::path& path, const Location& named_at);

/// The shape `points`. Without a reader it refuses VTK files.
ShapeType points_shape(VtkPointReader read_vtk);

}  // namespace sphagnum
