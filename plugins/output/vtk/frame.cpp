#include "frame.hpp"

#include <fmt/format.h>
#include <vtkCellArray.h>
#include <vtkDoubleArray.h>
#include <vtkImageData.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkTypeInt32Array.h>

#include <algorithm>
#include <cstring>
#include <numeric>
#include <utility>

#include "series.hpp"

namespace sphagnum {
namespace {

std::size_t padded_width(FieldType type, std::size_t components) {
  if (type == FieldType::vector && components == 2) return 3;
  return type == FieldType::matrix && components == 4 ? 9 : components;
}

int vtk_type_of(Scalar scalar) {
  if (is_real(scalar)) return scalar == Scalar::float32 ? VTK_FLOAT : VTK_DOUBLE;
  return scalar == Scalar::int64 ? VTK_TYPE_INT64 : VTK_INT;
}

vtkSmartPointer<vtkDataArray> to_vtk(const FrameArray& array) {
  const std::size_t size = bytes_of(array.scalar);
  const auto components = static_cast<std::size_t>(array.components);
  const std::size_t rows = array.bytes.size() / (size * components);
  const std::size_t width = padded_width(array.type, components);
  auto result = vtk::TakeSmartPointer(vtkDataArray::CreateDataArray(vtk_type_of(array.scalar)));
  result->SetName(array.name.c_str());
  result->SetNumberOfComponents(static_cast<int>(width));
  if (rows == 0) return result;
  if (width == components) {
    // VTK only reads it, and is told not to free it.
    result->SetVoidArray(const_cast<std::byte*>(array.bytes.data()),
                         std::ssize(array.bytes) / static_cast<vtkIdType>(size), 1);
    return result;
  }
  result->SetNumberOfTuples(static_cast<vtkIdType>(rows));
  auto* padded = static_cast<std::byte*>(result->GetVoidPointer(0));
  std::memset(padded, 0, rows * width * size);
  for (std::size_t pair = 0; pair < rows * components / 2; ++pair) {
    const std::size_t pairs_in_row = components / 2;
    std::memcpy(padded + (pair / pairs_in_row * width + pair % pairs_in_row * 3) * size,
                &array.bytes[2 * pair * size], 2 * size);
  }
  return result;
}

vtkSmartPointer<vtkPoints> to_points(const FrameArray& positions, const Vector& origin) {
  const vtkSmartPointer<vtkDataArray> relative = to_vtk(positions);
  auto points = vtkSmartPointer<vtkPoints>::New();
  if (origin == Vector{}) {
    points->SetData(relative);
    return points;
  }
  // Far from zero only doubles keep what the positions know.
  points->SetDataTypeToDouble();
  points->SetNumberOfPoints(relative->GetNumberOfTuples());
  for (vtkIdType k = 0; k < relative->GetNumberOfTuples(); ++k) {
    Vector point{};
    relative->GetTuple(k, point.data());
    points->SetPoint(k, point[0] + origin[0], point[1] + origin[1], point[2] + origin[2]);
  }
  return points;
}

vtkSmartPointer<vtkTypeInt32Array> counting(vtkIdType count) {
  auto numbers = vtkSmartPointer<vtkTypeInt32Array>::New();
  numbers->SetNumberOfValues(count);
  std::iota(numbers->Begin(), numbers->End(), 0);
  return numbers;
}

}  // namespace

FrameArray::FrameArray(std::string of_name, FieldType of_type, const Array& values)
    : name(std::move(of_name)),
      type(of_type),
      scalar(values.scalar()),
      components(values.components()),
      bytes(values.size() * values.row_bytes()) {
  values.read_bytes(0, bytes);
}

FrameArray::FrameArray(const Field& field, std::size_t rows)
    : name(field.name()),
      type(field.declaration().type),
      scalar(field.scalar()),
      components(field.components()) {
  refresh(field, rows);
}

void FrameArray::refresh(const Field& field, std::size_t rows) {
  const std::size_t row_bytes = bytes_of(scalar) * static_cast<std::size_t>(components);
  bytes.resize(rows * row_bytes);
  if (!field.uniform()) {
    field.values().read_bytes(0, bytes);
    return;
  }
  // Not through values(), which would give the field memory on the device.
  visit_scalar(scalar, [&](auto zero) {
    const std::vector<decltype(zero)> row(field.uniform()->begin(), field.uniform()->end());
    std::copy_n(std::as_bytes(std::span(row)).begin(), std::min(row_bytes, bytes.size()), bytes.begin());
  });
  for (std::size_t done = row_bytes; done < bytes.size(); done *= 2) {
    std::copy_n(bytes.begin(), std::min(done, bytes.size() - done), &bytes[done]);
  }
}

void write_particles(const std::filesystem::path& path, const std::vector<FrameArray>& arrays,
                     const Vector& origin, Encoding encoding) {
  const vtkNew<vtkPolyData> data;
  data->SetPoints(to_points(arrays[0], origin));
  const vtkNew<vtkCellArray> vertices;
  vertices->SetData(counting(data->GetNumberOfPoints() + 1).Get(), counting(data->GetNumberOfPoints()).Get());
  data->SetVerts(vertices);
  for (const FrameArray& array : std::span(arrays).subspan(1)) data->GetPointData()->AddArray(to_vtk(array));
  write_xml_file(path, *data, encoding);
}

std::string declare_pieces(const std::vector<FrameArray>& arrays, const Vector& origin) {
  const auto element = [](const FrameArray& array, Scalar scalar) {
    return fmt::format("      <PDataArray type=\"{}{}\" Name=\"{}\" NumberOfComponents=\"{}\"/>\n",
                       is_real(scalar) ? "Float" : "Int", 8 * bytes_of(scalar), xml_escaped(array.name),
                       padded_width(array.type, static_cast<std::size_t>(array.components)));
  };
  std::string text = "    <PPointData>\n";
  for (const FrameArray& array : std::span(arrays).subspan(1)) text += element(array, array.scalar);
  return text + "    </PPointData>\n    <PPoints>\n" +
         element(arrays[0], origin == Vector{} ? arrays[0].scalar : Scalar::float64) + "    </PPoints>\n";
}

void write_facets(const std::filesystem::path& path, const Facets& facets, const Vector& origin,
                  Encoding encoding) {
  const vtkNew<vtkPoints> points;
  points->SetDataType(origin == Vector{} ? VTK_FLOAT : VTK_DOUBLE);
  points->Allocate(std::ssize(facets.points));
  for (const auto& [x, y, z] : facets.points)
    points->InsertNextPoint(x + origin[0], y + origin[1], z + origin[2]);
  const vtkNew<vtkTypeInt32Array> corners;
  corners->SetNumberOfValues(std::ssize(facets.corners));
  std::ranges::copy(facets.corners, corners->Begin());
  const auto offsets = counting(static_cast<vtkIdType>(facets.corners.size() / facets.width) + 1);
  for (auto& offset : std::span(offsets->Begin(), offsets->End())) offset *= static_cast<int>(facets.width);
  const vtkNew<vtkCellArray> cells;
  cells->SetData(offsets.Get(), corners.Get());
  const vtkNew<vtkPolyData> data;
  data->SetPoints(points);
  facets.width == 2 ? data->SetLines(cells) : data->SetPolys(cells);
  if (!facets.array.empty()) {
    const vtkNew<vtkDoubleArray> values;
    values->SetName(facets.array.c_str());
    for (const double value : facets.values) values->InsertNextValue(value);
    data->GetPointData()->AddArray(values);
  }
  write_xml_file(path, *data, encoding);
}

double written_row_bytes(const Field& field) {
  return static_cast<double>(
      bytes_of(field.scalar()) *
      padded_width(field.declaration().type, static_cast<std::size_t>(field.components())));
}

void write_grid(const std::filesystem::path& path, const std::vector<FrameArray>& arrays,
                const GridShape& shape, Encoding encoding) {
  const vtkNew<vtkImageData> data;
  data->SetDimensions(shape.nodes.data());
  data->SetOrigin(shape.corner.data());
  data->SetSpacing(shape.spacing, shape.spacing, shape.spacing);
  for (const FrameArray& array : arrays) data->GetPointData()->AddArray(to_vtk(array));
  write_xml_file(path, *data, encoding);
}

}  // namespace sphagnum
