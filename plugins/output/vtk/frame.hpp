#pragma once
// Host copies of fields, and the VTK files that they become.
#include <sphagnum/group.hpp>
#include <sphagnum/world.hpp>

#include <sphagnum/support/vtk_writer.hpp>

namespace sphagnum {

struct FrameArray {
  FrameArray(std::string of_name, FieldType of_type, const Array& values);
  FrameArray(const Field& field, std::size_t rows);

  /// Copies the field again into the same memory. Fresh pages would cost ten times the transfer.
  void refresh(const Field& field, std::size_t rows);

  std::string name;
  FieldType type;
  Scalar scalar;
  int components;
  std::vector<std::byte> bytes;
};

/// Writes a .vtp with a vertex for each particle. The first array holds the positions, which count from
/// `origin`. In 2-D, vectors and matrices are padded to three dimensions, as ParaView's filters expect.
void write_particles(const std::filesystem::path& path, const std::vector<FrameArray>& arrays,
                     const Vector& origin, Encoding encoding);

/// The elements of a .pvtp that declare what such files hold.
std::string declare_pieces(const std::vector<FrameArray>& arrays, const Vector& origin);

/// Triangles, or lines.
struct Facets {
  std::vector<Vector> points;
  /// The corners of one.
  std::size_t width = 3;
  std::vector<std::uint32_t> corners;
  /// If there is a name, a number for each point.
  std::string array = {};
  std::vector<double> values = {};
};

/// Writes a .vtp of facets whose points count from `origin`.
void write_facets(const std::filesystem::path& path, const Facets& facets, const Vector& origin,
                  Encoding encoding);

/// About how large the file of so many facets is.
inline double facet_file_bytes(double points, double facets, Encoding encoding) {
  return file_bytes(12 * points + 16 * facets, encoding);
}
/// The bytes of one row of a field in a file.
double written_row_bytes(const Field& field);

/// Nodes in rows along x, in the scene's coordinates.
struct GridShape {
  Vector corner{};
  double spacing = 1;
  std::array<int, 3> nodes{1, 1, 1};
};

/// Writes a .vti with a row of each array at each node, padded in the same way.
void write_grid(const std::filesystem::path& path, const std::vector<FrameArray>& arrays,
                const GridShape& shape, Encoding encoding);

}  // namespace sphagnum
