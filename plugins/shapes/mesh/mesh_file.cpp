#include "mesh_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <tiny_obj_loader.h>
#include <vtkCellArrayIterator.h>
#include <vtkDataSetSurfaceFilter.h>
#include <vtkPLYReader.h>
#include <vtkPolyData.h>
#include <vtkSTLReader.h>
#include <vtkVersionMacros.h>

// VTK 9.6 made the parsers of STL private, and reads a stream instead.
#define SPHAGNUM_STL_FROM_STREAM (VTK_MAJOR_VERSION * 100 + VTK_MINOR_VERSION >= 906)
#if SPHAGNUM_STL_FROM_STREAM
#include <vtkMemoryResourceStream.h>
#endif

#include <clocale>
#include <cstring>
#include <sstream>

#include <sphagnum/support/ply_file.hpp>
#include <sphagnum/support/table_file.hpp>
#include <sphagnum/support/vtk_reader.hpp>
#include "polygons.hpp"

namespace sphagnum::mesh {
namespace {

/// Faces of any number of corners. Their indices are not yet checked.
struct Polygons {
  std::vector<Vector> vertices;
  std::vector<std::int64_t> corners;
  /// Where each face ends in `corners`.
  std::vector<std::size_t> ends;
  bool is_single = false;
};

/// VTK reads STL and PLY with the C library, whose numbers follow the thread's locale.
class PlainLocale {
 public:
  PlainLocale() : plain_(newlocale(LC_ALL_MASK, "C", nullptr)), earlier_(uselocale(plain_)) {}
  PlainLocale(const PlainLocale&) = delete;
  PlainLocale& operator=(const PlainLocale&) = delete;
  ~PlainLocale() {
    uselocale(earlier_);
    freelocale(plain_);
  }

 private:
  locale_t plain_;
  locale_t earlier_;
};

#if !SPHAGNUM_STL_FROM_STREAM
/// VTK's own guess takes a text file with a name in another script for a binary one.
class StlParser : public vtkSTLReader {
 public:
  static StlParser* New() {  // NOLINT(readability-identifier-naming): vtkNew calls it.
    auto* parser = new StlParser;
    parser->InitializeObjectBase();
    return parser;
  }
  using vtkSTLReader::ReadASCIISTL;
  using vtkSTLReader::ReadBinarySTL;
};
#endif

Polygons polygons_of(vtkPolyData& data) {
  Polygons polygons;
  polygons.vertices.resize(static_cast<std::size_t>(data.GetNumberOfPoints()));
  for (vtkIdType k = 0; Vector& vertex : polygons.vertices) data.GetPoint(k++, vertex.data());
  polygons.is_single = data.GetPoints() != nullptr && data.GetPoints()->GetDataType() == VTK_FLOAT;
  for (vtkCellArray* cells : {data.GetPolys(), data.GetStrips()}) {
    const auto cell = vtk::TakeSmartPointer(cells->NewIterator());
    for (cell->GoToFirstCell(); !cell->IsDoneWithTraversal(); cell->GoToNextCell()) {
      vtkIdType count = 0;
      const vtkIdType* corners = nullptr;
      cell->GetCurrentCell(count, corners);
      const vtkIdType width = cells == data.GetPolys() ? count : 3;
      for (vtkIdType first = 0; first + width <= count; ++first) {
        polygons.corners.insert(polygons.corners.end(), corners + first, corners + first + width);
        polygons.ends.push_back(polygons.corners.size());
      }
    }
  }
  return polygons;
}

void drop_byte_order_mark(std::string& text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
}

class MeshReader {
 public:
  MeshReader(const std::filesystem::path& path, const Location& named_at)
      : path_(path), named_at_(named_at) {}

  MeshFile read() const {
    Polygons polygons = read_polygons();
    MeshFile file{{std::move(polygons.vertices)}, polygons.is_single};
    std::vector<std::uint32_t> face;
    for (std::size_t k = 0, next = 0; k < polygons.ends.size(); ++k, face.clear()) {
      for (; next < polygons.ends[k]; ++next) {
        const auto corner = static_cast<std::size_t>(polygons.corners[next]);
        if (corner >= file.surface.vertices.size())
          refuse(fmt::format("its face {} names a vertex that it does not have", k + 1));
        if (const Vector& vertex = file.surface.vertices[corner]; !std::isfinite(dot(vertex, vertex)))
          refuse(fmt::format("its face {} has a corner at ({})", k + 1, fmt::join(vertex, ", ")));
        face.push_back(static_cast<std::uint32_t>(corner));
      }
      add_polygon(file.surface, face);
    }
    if (!file.surface.triangles.empty()) return file;
    throw InputError(named_at_, fmt::format("'{}' holds no faces; export it as a surface, or read a cloud of "
                                            "points with the shape 'points'",
                                            path_.string()));
  }

 private:
  [[noreturn]] void refuse(const std::string& why) const {
    throw InputError(named_at_, fmt::format("cannot read a mesh from '{}': {}; check that the file is whole, "
                                            "and of the kind that its ending says",
                                            path_.string(), why));
  }

  Polygons read_polygons() const {
    const PlainLocale locale;
    const std::string ending = lower_case(path_.extension().string());
    if (ending == ".stl") return read_stl(read_file(path_, named_at_));
    if (ending == ".obj") return read_obj(read_file(path_, named_at_));
    if (ending == ".ply") return read_ply(read_file(path_, named_at_));
    if (ending != ".vtk" && ending != ".vtp" && ending != ".vtu") {
      throw InputError(named_at_, fmt::format("'{}' is no known kind of mesh; export it as .stl, .obj, .ply, "
                                              ".vtk, .vtp or .vtu",
                                              path_.string()));
    }
    const vtkSmartPointer<vtkPointSet> data = read_vtk_data(path_, named_at_, "a mesh");
    if (auto* faces = vtkPolyData::SafeDownCast(data)) return polygons_of(*faces);
    const vtkNew<vtkDataSetSurfaceFilter> skin;
    skin->SetInputData(data);
    run(*skin);
    return polygons_of(*skin->GetOutput());
  }

  void run(vtkAlgorithm& reader) const {
    const vtkNew<Complaints> complaints;
    complaints->run(reader);
    if (complaints->first) refuse(fmt::format("VTK says '{}'", *complaints->first));
  }

  Polygons read_stl(std::string bytes) const {
    constexpr std::size_t header_bytes = 84;
    constexpr std::size_t triangle_bytes = 50;
    // The header may say "solid" in either form, but text holds no zeros.
    const bool is_binary = std::string_view(bytes).substr(0, 1024).find('\0') != std::string_view::npos;
    if (is_binary) {
      std::uint32_t count = 0;
      if (bytes.size() >= header_bytes) std::memcpy(&count, &bytes[header_bytes - 4], 4);
      const std::size_t size = header_bytes + triangle_bytes * count;
      if (bytes.size() < size) {
        refuse(fmt::format("it is cut short: a binary STL of {} triangles has {} bytes, and this has {}",
                           count, size, bytes.size()));
      }
    } else {
      drop_byte_order_mark(bytes);
    }
    if (bytes.empty()) refuse("it is empty");
#if SPHAGNUM_STL_FROM_STREAM
    // VTK takes a file for text if it begins with exactly "solid", and allows nothing after the last
    // triangle.
    if (is_binary) {
      bytes[0] = '\0';
      bytes.resize(bytes.size() - (bytes.size() - header_bytes) % triangle_bytes);
    } else {
      bytes.erase(0, bytes.find_first_not_of(" \t\r\n"));
      bytes.replace(0, 5, lower_case(bytes.substr(0, 5)));
    }
    const vtkNew<vtkMemoryResourceStream> stream;
    stream->SetBuffer(bytes.data(), bytes.size());
    const vtkNew<vtkSTLReader> reader;
    reader->SetStream(stream);
    reader->MergingOff();
    run(*reader);
    return polygons_of(*reader->GetOutput());
#else
    const std::unique_ptr<FILE, int (*)(FILE*)> stream(fmemopen(bytes.data(), bytes.size(), "rb"),
                                                       std::fclose);
    const vtkNew<StlParser> parser;
    const vtkNew<Complaints> complaints;
    parser->AddObserver(vtkCommand::ErrorEvent, complaints);
    const vtkNew<vtkPoints> points;
    const vtkNew<vtkCellArray> faces;
    parser->SetFileName(path_.c_str());
    if (is_binary ? !parser->ReadBinarySTL(stream.get(), points, faces)
                  : !parser->ReadASCIISTL(stream.get(), points, faces))
      refuse(fmt::format("VTK says '{}'", complaints->first.value_or("no STL")));
    const vtkNew<vtkPolyData> data;
    data->SetPoints(points);
    data->SetPolys(faces);
    return polygons_of(*data);
#endif
  }

  Polygons read_ply(std::string bytes) const {
    drop_byte_order_mark(bytes);
    // Only to refuse what VTK's reader would misread.
    read_ply_file({path_.native(), bytes});
    const vtkNew<vtkPLYReader> reader;
    reader->ReadFromInputStringOn();
    reader->SetInputString(bytes);
    reader->SetDuplicatePointsForFaceTexture(false);
    run(*reader);
    return polygons_of(*reader->GetOutput());
  }

  /// Only the vertices and faces, each on one line. tinyobjloader knows no continued lines, and takes what is
  /// no number for zero.
  std::string plain_obj(std::string text) const {
    drop_byte_order_mark(text);
    std::istringstream lines(std::move(text));
    std::string plain;
    std::string statement;
    int number = 1;
    for (std::string line; std::getline(lines, line); ++number) {
      statement += line.substr(0, line.find('#'));
      statement.erase(statement.find_last_not_of(" \t\r") + 1).erase(0, statement.find_first_not_of(" \t"));
      if (statement.ends_with('\\')) {
        statement.back() = ' ';
        continue;
      }
      const std::string keyword = statement.substr(0, statement.find_first_of(" \t"));
      if (keyword == "v" || keyword == "f") {
        std::size_t words = 0;
        for (std::size_t k = 2; k < statement.size(); ++k)
          words += statement[k - 1] <= ' ' && statement[k] > ' ';
        if (words < 3 || statement.find_first_not_of("0123456789+-.eE/ \t", 1) != std::string::npos) {
          throw InputError(
              {path_.string(), number, 1},
              fmt::format("'{}' needs three numbers or more, parted by spaces and with no decimal "
                          "comma; mend this line, or export the mesh again",
                          keyword));
        }
        plain.append(statement).push_back('\n');
      }
      statement.clear();
    }
    return plain;
  }

  Polygons read_obj(std::string text) const {
    tinyobj::callback_t callbacks;
    callbacks.vertex_cb = [](void* result, double x, double y, double z, double /*weight*/) {
      static_cast<Polygons*>(result)->vertices.push_back({x, y, z});
    };
    callbacks.index_cb = [](void* result, tinyobj::index_t* corners, int count) {
      Polygons& polygons = *static_cast<Polygons*>(result);
      // They count from 1, or back from the latest vertex.
      for (const tinyobj::index_t& corner : std::span(corners, static_cast<std::size_t>(count)))
        polygons.corners.push_back(corner.vertex_index +
                                   (corner.vertex_index < 0 ? std::ssize(polygons.vertices) : -1));
      polygons.ends.push_back(polygons.corners.size());
    };
    Polygons polygons;
    std::istringstream stream(plain_obj(std::move(text)));
    std::string error;
    if (!tinyobj::LoadObjWithCallback(stream, callbacks, &polygons, nullptr, nullptr, &error)) refuse(error);
    return polygons;
  }

  const std::filesystem::path& path_;
  const Location& named_at_;
};

}  // namespace

MeshFile read_mesh(const std::filesystem::path& path, const Location& named_at) {
  return MeshReader(path, named_at).read();
}

}  // namespace sphagnum::mesh
