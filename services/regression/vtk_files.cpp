#include "vtk_files.hpp"

#include <fmt/format.h>
#include <vtkCellArray.h>
#include <vtkDoubleArray.h>
#include <vtkErrorCode.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkXMLDataElement.h>
#include <vtkXMLGenericDataObjectReader.h>
#include <vtkXMLUtilities.h>

#include <algorithm>
#include <numeric>

#include <sphagnum/support/vtk_reader.hpp>
#include <sphagnum/support/vtk_writer.hpp>

namespace sphagnum::regression {
namespace {

Values from_vtk(vtkDataArray& array) {
  Values values{static_cast<std::size_t>(array.GetNumberOfComponents()),
                array.GetDataType() != VTK_FLOAT && array.GetDataType() != VTK_DOUBLE};
  values.numbers.resize(static_cast<std::size_t>(array.GetNumberOfValues()));
  for (std::size_t k = 0; k < values.rows(); ++k)
    array.GetTuple(static_cast<vtkIdType>(k), &values.numbers[k * values.components]);
  if (array.GetDataType() == VTK_FLOAT) shorten(values.numbers);
  return values;
}

Frame read_frame(const std::filesystem::path& path, double time) {
  const vtkNew<vtkXMLGenericDataObjectReader> reader;
  const vtkNew<Complaints> complaints;
  reader->SetFileName(path.c_str());
  reader->SetParserErrorObserver(complaints);
  reader->SetReaderErrorObserver(complaints);
  complaints->run(*reader);
  vtkDataSet* data = reader->GetOutputAsDataSet();
  if (data == nullptr || complaints->first || reader->GetErrorCode() != vtkErrorCode::NoError) {
    const std::string complaint = complaints->first.value_or("no data");
    throw Error(fmt::format("VTK cannot read the frame '{}': {}", path.filename().string(),
                            appended_data_fault(complaint, read_file(path)).value_or(complaint)));
  }
  Frame frame{time};
  for (int k = 0; k < data->GetPointData()->GetNumberOfArrays(); ++k) {
    if (vtkDataArray* array = data->GetPointData()->GetArray(k))
      frame.fields[array->GetName()] = from_vtk(*array);
  }
  const auto count = static_cast<std::size_t>(data->GetNumberOfPoints());
  Values& positions = frame.fields["position"] = {3, false, std::vector<double>(3 * count)};
  if (vtkPointSet* set = vtkPointSet::SafeDownCast(data)) {
    if (count > 0) positions = from_vtk(*set->GetPoints()->GetData());
    sort_by_id(frame);
    return frame;
  }
  for (std::size_t k = 0; k < count; ++k)
    data->GetPoint(static_cast<vtkIdType>(k), &positions.numbers[3 * k]);
  Values& ids = frame.fields["id"] = {1, true, std::vector<double>(count)};
  std::iota(ids.numbers.begin(), ids.numbers.end(), 0);
  return frame;
}

}  // namespace

std::vector<Frame> read_series(const std::filesystem::path& path) {
  const auto root =
      vtk::TakeSmartPointer(vtkXMLUtilities::ReadElementFromFile(path.c_str(), VTK_ENCODING_UTF_8));
  vtkXMLDataElement* collection = root != nullptr ? root->FindNestedElementWithName("Collection") : nullptr;
  const auto refuse = [&] {
    throw Error(fmt::format("'{}' is no series of frames", path.filename().string()));
  };
  if (collection == nullptr) refuse();
  std::vector<Frame> frames;
  for (int k = 0; k < collection->GetNumberOfNestedElements(); ++k) {
    vtkXMLDataElement& entry = *collection->GetNestedElement(k);
    double time = 0;
    if (entry.GetScalarAttribute("timestep", time) == 0 || entry.GetAttribute("file") == nullptr) refuse();
    frames.push_back(read_frame(path.parent_path() / entry.GetAttribute("file"), time));
  }
  return frames;
}

void write_points(const std::filesystem::path& path, const Frame& frame) {
  const vtkNew<vtkPolyData> data;
  const vtkNew<vtkPoints> points;
  for (const auto& [name, values] : frame.fields) {
    const vtkNew<vtkDoubleArray> array;
    array->SetName(name.c_str());
    array->SetNumberOfComponents(static_cast<int>(values.components));
    array->SetNumberOfTuples(static_cast<vtkIdType>(values.rows()));
    std::ranges::copy(values.numbers, array->Begin());
    if (name == "position") {
      points->SetData(array);
    } else {
      data->GetPointData()->AddArray(array);
    }
  }
  data->SetPoints(points);
  const vtkNew<vtkCellArray> vertices;
  for (vtkIdType k = 0; k < points->GetNumberOfPoints(); ++k) vertices->InsertNextCell(1, &k);
  data->SetVerts(vertices);
  write_xml_file(path, *data, Encoding::base64);
}

}  // namespace sphagnum::regression
