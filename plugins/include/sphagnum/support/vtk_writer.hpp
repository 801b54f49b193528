#pragma once
// Writes VTK's XML files, in a form that every ParaView opens.
#include <sphagnum/options.hpp>

// NOLINTBEGIN(readability-identifier-naming): the names are VTK's.
class vtkImageData;
class vtkPolyData;
// NOLINTEND(readability-identifier-naming)

namespace sphagnum {

/// How a file holds its arrays. Raw appended data is a quarter smaller than inline base64, but ParaView 5.11
/// cannot read it with a current expat.
enum class Encoding { base64, raw };

/// The key `encoding` of a stage, and its value.
Parameter encoding_parameter();
Encoding encoding_of(const Options& options);

/// A file that cannot be written whole is removed, and an Error gives the cause.
void write_xml_file(const std::filesystem::path& path, vtkPolyData& data, Encoding encoding);
void write_xml_file(const std::filesystem::path& path, vtkImageData& data, Encoding encoding);

/// About how large the file of so many bytes of arrays is.
double file_bytes(double array_bytes, Encoding encoding);

}  // namespace sphagnum
