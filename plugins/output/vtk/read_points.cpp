#include <fmt/format.h>
#include <vtkCellData.h>
#include <vtkPointData.h>

#include <algorithm>
#include <cmath>

#include <sphagnum/support/vtk_reader.hpp>
#include "built_in_vtk_plugins.hpp"

namespace sphagnum {
namespace {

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
  const vtkSmartPointer<vtkPointSet> data = read_vtk_data(path, named_at, "points");
  PointFile points;
  points.positions.resize(static_cast<std::size_t>(data->GetNumberOfPoints()));
  for (vtkIdType k = 0; Vector& point : points.positions) data->GetPoint(k++, point.data());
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
