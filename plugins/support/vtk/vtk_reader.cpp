#include <sphagnum/support/vtk_reader.hpp>

#include <fmt/format.h>
#include <vtkExecutive.h>
#include <vtkOutputWindow.h>
#include <vtkPolyData.h>
#include <vtkPolyDataReader.h>
#include <vtkStructuredGrid.h>
#include <vtkStructuredGridReader.h>
#include <vtkUnstructuredGrid.h>
#include <vtkUnstructuredGridReader.h>
#include <vtkXMLPolyDataReader.h>
#include <vtkXMLUnstructuredGridReader.h>

#include <algorithm>
#include <charconv>
#include <mutex>

#include <sphagnum/support/table_file.hpp>

namespace sphagnum {
namespace {

/// Leaves a reader that has failed. Where a legacy file ends among its cells, VTK would close it, read on,
/// and crash.
struct Abandoned {};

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

}  // namespace

void Complaints::Execute(vtkObject* caller, unsigned long event, void* data) {
  // After the place in VTK's source and the address of the reader.
  std::string_view text = data != nullptr ? static_cast<const char*>(data) : "";
  text.remove_prefix(text.find('\n') + 1);
  if (const std::size_t address = text.find("): "); address != std::string_view::npos)
    text.remove_prefix(address + 3);
  if (!first) first = text.substr(0, text.find('\n'));
  if (event == ErrorEvent && vtkDataReader::SafeDownCast(caller) != nullptr) throw Abandoned{};
}

void Complaints::run(vtkAlgorithm& reader) {
  reader.AddObserver(ErrorEvent, this);
  reader.AddObserver(WarningEvent, this);
  reader.GetExecutive()->AddObserver(ErrorEvent, this);
  // A legacy file that is cut short raises only a warning that belongs to no object, in the one window that
  // all threads share.
  static std::mutex turn;
  const std::scoped_lock lock(turn);
  const unsigned long observer = vtkOutputWindow::GetInstance()->AddObserver(WarningEvent, this);
  try {
    reader.Update();
  } catch (const Abandoned&) {  // NOLINT(bugprone-empty-catch): `first` has the cause.
  }
  vtkOutputWindow::GetInstance()->RemoveObserver(observer);
}

std::optional<std::string> appended_data_fault(std::string_view complaint, std::string_view text) {
  // VTK closes the document itself at this tag. The fault is that it then parses the data behind as XML.
  const std::size_t tag_end = text.find('>', text.find("<AppendedData"));
  constexpr std::string_view label = "byte index ";
  const std::size_t place = complaint.find(label);
  if (tag_end == std::string_view::npos || place == std::string_view::npos) return {};
  std::size_t byte = 0;
  const std::string_view rest = complaint.substr(place + label.size());
  std::from_chars(rest.data(), rest.data() + rest.size(), byte);
  if (byte <= tag_end || rest.find("mismatched tag") != std::string_view::npos) return {};
  return "it holds appended data, which this system's VTK cannot read because of a fault with newer versions "
         "of "
         "the library expat; the file is not to blame. Update VTK, or write the file with inline data: "
         "'encoding: base64' in a stage, or the data mode 'Binary' in ParaView";
}

vtkSmartPointer<vtkPointSet> read_vtk_data(const std::filesystem::path& path, const Location& named_at,
                                           std::string_view wanted) {
  const std::string text = read_file(path, named_at);
  const vtkNew<Complaints> complaints;
  const vtkSmartPointer<vtkAlgorithm> reader = lower_case(path.extension().string()) == ".vtk"
                                                   ? legacy_reader(text, path)
                                                   : xml_reader(path, complaints);
  complaints->run(*reader);
  auto* data = vtkPointSet::SafeDownCast(reader->GetOutputDataObject(0));
  if (const auto fault = appended_data_fault(complaints->first.value_or(""), text))
    throw InputError(named_at, fmt::format("cannot read {} from '{}': {}", wanted, path.string(), *fault));
  if (complaints->first || data == nullptr) {
    throw InputError(named_at, fmt::format("cannot read {} from '{}' (VTK says: {}); check that the file is "
                                           "whole, and of the kind that its ending says",
                                           wanted, path.string(), complaints->first.value_or("no data")));
  }
  return data;
}

}  // namespace sphagnum
