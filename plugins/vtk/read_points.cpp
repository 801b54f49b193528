#include <fmt/core.h>
#include <vtkCellData.h>
#include <vtkCommand.h>
#include <vtkExecutive.h>
#include <vtkOutputWindow.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkPolyDataReader.h>
#include <vtkStructuredGrid.h>
#include <vtkStructuredGridReader.h>
#include <vtkUnstructuredGrid.h>
#include <vtkUnstructuredGridReader.h>
#include <vtkXMLPolyDataReader.h>
#include <vtkXMLUnstructuredGridReader.h>

#include <algorithm>
#include <cmath>

#include "plugins.hpp"
#include "tables/table_file.hpp"

namespace sphagnum {
namespace {

/// Keeps the first thing that VTK complains of. Its readers tell of a broken file in no other way.
class Complaints : public vtkCommand {
 public:
  static Complaints* New() { return new Complaints; }  // NOLINT(readability-identifier-naming): VTK's name.

  void Execute(vtkObject* /*caller*/, unsigned long /*event*/, void* data) override {
    if (first) return;
    // After the place in VTK's source and the address of the reader.
    std::string_view text = data != nullptr ? static_cast<const char*>(data) : "";
    text.remove_prefix(text.find('\n') + 1);
    if (const std::size_t address = text.find("): "); address != std::string_view::npos)
      text.remove_prefix(address + 3);
    first = text.substr(0, text.find('\n'));
  }

  void run(vtkAlgorithm& reader) {
    reader.AddObserver(ErrorEvent, this);
    reader.AddObserver(WarningEvent, this);
    reader.GetExecutive()->AddObserver(ErrorEvent, this);
    // A legacy file that is cut short raises only a warning that belongs to no object.
    const unsigned long observer = vtkOutputWindow::GetInstance()->AddObserver(WarningEvent, this);
    reader.Update();
    vtkOutputWindow::GetInstance()->RemoveObserver(observer);
  }

  std::optional<std::string> first;
};

vtkSmartPointer<vtkAlgorithm> legacy_reader(std::string text, const std::filesystem::path& path) {
  const std::string head = lower_case(text.substr(0, 1024));
  const std::size_t dataset = std::min(head.find("\ndataset"), head.size());
  const auto is_of = [&](const char* type) {
    return head.substr(dataset, 40).find(type) != std::string::npos;
  };
  vtkSmartPointer<vtkDataReader> reader = vtkSmartPointer<vtkPolyDataReader>::New();
  if (is_of(" unstructured_grid")) reader = vtkSmartPointer<vtkUnstructuredGridReader>::New();
  if (is_of(" structured_grid")) reader = vtkSmartPointer<vtkStructuredGridReader>::New();
  // Text may hold more digits than the `float` that it declares.
  const std::size_t points = std::min(head.find("\npoints", dataset), head.size());
  if (const std::size_t type = head.find("float", points);
      head.find("\nascii") < dataset && type < head.find('\n', points + 1)) {
    text.replace(type, 5, "double");
    reader->ReadFromInputStringOn();
    reader->SetInputString(text);
  } else {
    reader->SetFileName(path.c_str());
  }
  reader->ReadAllScalarsOn();
  reader->ReadAllVectorsOn();
  reader->ReadAllNormalsOn();
  reader->ReadAllTensorsOn();
  reader->ReadAllColorScalarsOn();
  reader->ReadAllTCoordsOn();
  reader->ReadAllFieldsOn();
  return reader;
}

vtkSmartPointer<vtkAlgorithm> xml_reader(const std::filesystem::path& path, Complaints* complaints) {
  vtkSmartPointer<vtkXMLReader> reader = vtkSmartPointer<vtkXMLPolyDataReader>::New();
  if (lower_case(path.extension().string()) == ".vtu")
    reader = vtkSmartPointer<vtkXMLUnstructuredGridReader>::New();
  reader->SetFileName(path.c_str());
  reader->SetParserErrorObserver(complaints);
  return reader;
}

std::string array_name(vtkAbstractArray& array) { return array.GetName() != nullptr ? array.GetName() : ""; }

PointFile::Values values_of(vtkDataArray& array, const Location& named_at) {
  PointFile::Values values{array_name(array), static_cast<std::size_t>(array.GetNumberOfComponents())};
  values.numbers.resize(static_cast<std::size_t>(array.GetNumberOfValues()));
  for (vtkIdType row = 0; row < array.GetNumberOfTuples(); ++row)
    array.GetTuple(row, &values.numbers[static_cast<std::size_t>(row) * values.components]);
  const auto bad =
      std::ranges::find_if_not(values.numbers, [](double value) { return std::isfinite(value); });
  if (bad == values.numbers.end()) return values;
  values.flaw.emplace(
      named_at,
      fmt::format("the array '{}' is {} at point {}; list the arrays that you need in 'fields'", values.name,
                  *bad, (bad - values.numbers.begin()) / array.GetNumberOfComponents()));
  return values;
}

}  // namespace

PointFile read_vtk_points(const std::filesystem::path& path, const Location& named_at) {
  std::string text = read_file(path, named_at);
  const vtkNew<Complaints> complaints;
  const vtkSmartPointer<vtkAlgorithm> reader = lower_case(path.extension().string()) == ".vtk"
                                                   ? legacy_reader(std::move(text), path)
                                                   : xml_reader(path, complaints);
  complaints->run(*reader);
  auto* data = vtkPointSet::SafeDownCast(reader->GetOutputDataObject(0));
  if (complaints->first || data == nullptr) {
    throw InputError(named_at,
                     fmt::format("cannot read points from '{}' (VTK says: {}); check that the file is "
                                 "whole, and of the kind that its ending says",
                                 path.string(), complaints->first.value_or("no data")));
  }
  PointFile points;
  points.positions.resize(static_cast<std::size_t>(data->GetNumberOfPoints()));
  for (vtkIdType k = 0; Vector & point : points.positions) data->GetPoint(k++, point.data());
  for (int k = 0; k < data->GetPointData()->GetNumberOfArrays(); ++k) {
    vtkDataArray* array = data->GetPointData()->GetArray(k);
    if (array != nullptr && array->GetNumberOfTuples() == data->GetNumberOfPoints()) {
      points.arrays.push_back(values_of(*array, named_at));
    } else {
      points.left_out.push_back(fmt::format("the array '{}', which does not hold numbers for each point",
                                            array_name(*data->GetPointData()->GetAbstractArray(k))));
    }
  }
  for (int k = 0; k < data->GetCellData()->GetNumberOfArrays(); ++k) {
    points.left_out.push_back(fmt::format("the array '{}', which belongs to cells",
                                          array_name(*data->GetCellData()->GetAbstractArray(k))));
  }
  return points;
}

}  // namespace sphagnum
