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
  };

  std::vector<Vector> positions;
  /// Whether the file gives z.
  bool has_depth = true;
  /// Of the positions, if the file names one other than metres.
  std::string unit;
  std::vector<Values> arrays;
  /// Descriptions of what cannot become a field, such as "the text column 'label'".
  std::vector<std::string> left_out;
  int title_lines = 0;
};

/// A CSV file with a header, or an XYZ file with or without. `names` stand for a header that is missing.
PointFile read_table_points(Source file, const Location& named_at, const std::vector<Text>& names);

using VtkPointReader = PointFile (*)(const std::filesystem::path& path, const Location& named_at);

/// The shape `points`. Without a reader it refuses VTK files.
ShapeType points_shape(VtkPointReader read_vtk);

}  // namespace sphagnum
