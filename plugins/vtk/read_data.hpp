#pragma once
#include <vtkAlgorithm.h>
#include <vtkCommand.h>
#include <vtkPointSet.h>

#include <sphagnum/options.hpp>

namespace sphagnum {

/// Keeps the first thing that VTK complains of. Its readers tell of a broken file in no other way.
class Complaints : public vtkCommand {
 public:
  static Complaints* New() { return new Complaints; }  // NOLINT(readability-identifier-naming): VTK's name.

  void Execute(vtkObject* caller, unsigned long event, void* data) override;
  void run(vtkAlgorithm& reader);

  std::optional<std::string> first;
};

/// What a .vtk, .vtp or .vtu file holds. `wanted`, such as "points", is for the error.
vtkSmartPointer<vtkPointSet> read_vtk_data(const std::filesystem::path& path, const Location& named_at,
                                           std::string_view wanted);

}  // namespace sphagnum
