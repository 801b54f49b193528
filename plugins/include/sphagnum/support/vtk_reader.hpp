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

/// The explanation, if VTK's `complaint` about the XML file `text` comes from a fault of VTK and not of the
/// file. With expat 2.6, or an older one with its security patches, some builds fail on all appended data.
std::optional<std::string> appended_data_fault(std::string_view complaint, std::string_view text);

/// What a .vtk, .vtp or .vtu file holds. `wanted`, such as "points", is for the error.
vtkSmartPointer<vtkPointSet> read_vtk_data(const std::filesystem::path& path, const Location& named_at,
                                           std::string_view wanted);

}  // namespace sphagnum
