#include <sphagnum/support/vtk_writer.hpp>

#include <fmt/format.h>
#include <vtkBase64Utilities.h>
#include <vtkCallbackCommand.h>
#include <vtkErrorCode.h>
#include <vtkExecutive.h>
#include <vtkImageData.h>
#include <vtkInformation.h>
#include <vtkOutputStream.h>
#include <vtkPolyData.h>
#include <vtkXMLImageDataWriter.h>
#include <vtkXMLPolyDataWriter.h>

#include <cstring>
#include <fstream>
#include <utility>

namespace sphagnum {
namespace {

/// The two characters of base64 (RFC 4648) for each value of twelve bits.
constexpr auto base64_pairs = [] {
  constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::array<std::array<char, 2>, 4096> pairs{};
  for (std::size_t bits = 0; bits < pairs.size(); ++bits)
    pairs[bits] = {digits[bits / 64], digits[bits % 64]};
  return pairs;
}();

/// Encodes whole blocks by table. With VTK's own encoder, a frame of a million particles takes longer to
/// write than a GPU takes to compute the next.
class Base64Stream : public vtkOutputStream {
 public:
  static Base64Stream* New() {  // NOLINT(readability-identifier-naming): vtkNew calls it.
    auto* stream = new Base64Stream;
    stream->InitializeObjectBase();
    return stream;
  }

  int Write(const void* data, std::size_t length) override {
    const auto* bytes = static_cast<const unsigned char*>(data);
    waiting_.insert(waiting_.end(), bytes, bytes + length);
    // Three bytes make four characters. One or two that are left over wait for the next block.
    text_.resize(waiting_.size() / 3 * 4);
    const unsigned char* next = waiting_.data();
    for (char *out = text_.data(), *end = out + text_.size(); out != end; out += 4, next += 3) {
      const auto bits = static_cast<std::size_t>(next[0] << 16 | next[1] << 8 | next[2]);
      std::memcpy(out, base64_pairs[bits / 4096].data(), 2);
      std::memcpy(out + 2, base64_pairs[bits % 4096].data(), 2);
    }
    waiting_.erase(waiting_.begin(), waiting_.begin() + (next - waiting_.data()));
    return WriteStream(text_.data(), text_.size());
  }

  int EndWriting() override {
    std::array<unsigned char, 4> last{};
    const std::size_t count = vtkBase64Utilities::Encode(waiting_.data(), waiting_.size(), last.data());
    waiting_.clear();
    return WriteStream(reinterpret_cast<const char*>(last.data()), count);
  }

 private:
  std::vector<unsigned char> waiting_;
  std::string text_;
};

/// One of VTK's writers, without three of its faults, and with a faster encoder.
template <class Writer>
class Mended : public Writer {
 public:
  static Mended* New() {  // NOLINT(readability-identifier-naming): vtkNew calls it.
    auto* writer = new Mended;
    writer->InitializeObjectBase();
    writer->SetDataStream(vtkNew<Base64Stream>());
    return writer;
  }

 protected:
  /// After an inline array VTK would write its cached range too, with the separators of the host's locale.
  /// Its reader also fails on a range that is not finite.
  void WriteInlineData(vtkAbstractArray* array, vtkIndent indent) override {
    Writer::WriteInlineData(array, indent);
    array->GetInformation()->Clear();
  }

  /// VTK ignores a `close` that fails, and NFS reports an exceeded quota only there.
  int EndFile() override {
    if (Writer::EndFile() == 0) return 0;
    auto& file = dynamic_cast<std::ofstream&>(*this->OutFile);
    file.close();
    if (!file) this->SetErrorCode(vtkErrorCode::OutOfDiskSpaceError);
    return file ? 1 : 0;
  }

  /// When the disk is full, VTK 9.1 frees these even if it never made them.
  void AllocatePositionArrays() override {
    Writer::AllocatePositionArrays();
    has_positions_ = true;
  }
  void DeletePositionArrays() override {
    if (std::exchange(has_positions_, false)) Writer::DeletePositionArrays();
  }

 private:
  bool has_positions_ = false;
};

void write_file(vtkXMLWriter& writer, vtkDataObject* data, const std::filesystem::path& path,
                Encoding encoding) {
  // With an observer VTK prints nothing, and its error code tells what happened.
  const vtkNew<vtkCallbackCommand> silence;
  writer.AddObserver(vtkCommand::ErrorEvent, silence);
  writer.GetExecutive()->AddObserver(vtkCommand::ErrorEvent, silence);
  writer.SetFileName(path.c_str());
  writer.SetInputData(data);
  writer.SetDataMode(encoding == Encoding::raw ? vtkXMLWriter::Appended : vtkXMLWriter::Binary);
  writer.EncodeAppendedDataOff();
  writer.SetCompressorTypeToNone();
  writer.SetHeaderTypeToUInt64();
  if (writer.Write() == 1 && writer.GetErrorCode() == vtkErrorCode::NoError) return;
  const int cause = errno;
  std::error_code never_made;
  std::filesystem::remove(path, never_made);
  // VTK takes any failed write for a full disk.
  throw Error(fmt::format("cannot write '{}': {}", path.string(),
                          cause != 0 ? std::generic_category().message(cause)
                                     : vtkErrorCode::GetStringFromErrorCode(writer.GetErrorCode())));
}

}  // namespace

Parameter encoding_parameter() {
  return {.name = "encoding",
          .type = ParameterType::text,
          .doc = "Of the arrays in its files. `raw` is a quarter smaller, but ParaView 5.11 may not open it.",
          .default_value = yaml("base64"),
          .choices = {"base64", "raw"}};
}

Encoding encoding_of(const Options& options) {
  return options.text("encoding").value == "raw" ? Encoding::raw : Encoding::base64;
}

void write_xml_file(const std::filesystem::path& path, vtkPolyData& data, Encoding encoding) {
  write_file(*vtkNew<Mended<vtkXMLPolyDataWriter>>(), &data, path, encoding);
}

void write_xml_file(const std::filesystem::path& path, vtkImageData& data, Encoding encoding) {
  write_file(*vtkNew<Mended<vtkXMLImageDataWriter>>(), &data, path, encoding);
}

double file_bytes(double array_bytes, Encoding encoding) {
  constexpr double tags = 3000;
  return tags + array_bytes * (encoding == Encoding::raw ? 1 : 4.0 / 3);
}

}  // namespace sphagnum
