#include "baseline.hpp"

#include <fmt/format.h>
#include <unistd.h>
#include <zlib.h>

#include <cmath>
#include <nlohmann/json.hpp>

namespace sphagnum::regression {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

constexpr int newest_format = 1;
constexpr const char* label_name = "baseline.json";
constexpr const char* values_name = "values.json.gz";

json to_list(const std::vector<double>& numbers) {
  json list = json::array();
  for (const double number : numbers) {
    if (!std::isfinite(number)) {
      list.push_back(std::isnan(number) ? "nan" : number > 0 ? "inf" : "-inf");
    } else if (number == std::floor(number) && std::abs(number) < 1e15) {
      list.push_back(static_cast<std::int64_t>(number));
    } else {
      list.push_back(number);
    }
  }
  return list;
}

std::vector<double> from_list(const json& list) {
  std::vector<double> numbers;
  for (const json& item : list)
    numbers.push_back(item.is_string() ? std::stod(item.get<std::string>()) : item.get<double>());
  return numbers;
}

json to_document(const Record& record) {
  json document{{"series", json::object()}, {"tables", json::object()}};
  for (const auto& [name, frames] : record.series) {
    json& list = document["series"][name] = json::array();
    for (std::size_t k = 0; k < frames.size(); ++k) {
      json fields;
      for (const auto& [field, values] : frames[k].fields) {
        if (k > 0 && frames[k - 1].fields.contains(field) && frames[k - 1].fields.at(field) == values) {
          fields[field] = "unchanged";
        } else {
          fields[field] = {{"components", values.components},
                           {"integer", values.is_integer},
                           {"values", to_list(values.numbers)}};
        }
      }
      list.push_back({{"time", frames[k].time}, {"fields", std::move(fields)}});
    }
  }
  for (const auto& [name, columns] : record.tables) {
    for (const auto& [column, numbers] : columns) document["tables"][name][column] = to_list(numbers);
  }
  return document;
}

Frame frame_from(const json& entry, const Frame& before) {
  Frame frame{entry.at("time")};
  for (const auto& [name, field] : entry.at("fields").items()) {
    frame.fields[name] = field == "unchanged" ? before.fields.at(name)
                                              : Values{field.at("components"), field.at("integer"),
                                                       from_list(field.at("values"))};
  }
  const Values& positions = frame.fields.at("position");
  for (const auto& [name, values] : frame.fields) {
    if (positions.components != 3 || values.components == 0 ||
        values.numbers.size() != positions.rows() * values.components)
      throw Error(fmt::format("'{}' has the wrong length", name));
  }
  return frame;
}

Record from_document(const json& document) {
  Record record;
  for (const auto& [name, list] : document.at("series").items()) {
    std::vector<Frame>& frames = record.series[name];
    for (const json& entry : list)
      frames.push_back(frame_from(entry, frames.empty() ? Frame{} : frames.back()));
  }
  for (const auto& [name, columns] : document.at("tables").items()) {
    for (const auto& [column, list] : columns.items()) {
      if (list.size() != columns.at("time").size())
        throw Error(fmt::format("'{}' has the wrong length", column));
      // Release 0.1 kept any quotes and blanks around a column's name.
      const std::vector<std::string> bare = cells_of(column);
      record.tables[name][bare.size() == 1 ? bare[0] : column] = from_list(list);
    }
  }
  return record;
}

std::string read_compressed(const fs::path& path) {
  gzFile file = gzopen(path.c_str(), "rb");
  if (file == nullptr)
    throw Error(fmt::format("{}: {}", values_name, std::generic_category().message(errno)));
  std::string text;
  std::array<char, 1U << 16U> block{};
  int length = 0;
  while ((length = gzread(file, block.data(), block.size())) > 0)
    text.append(block.data(), static_cast<std::size_t>(length));
  if (gzclose(file) != Z_OK || length < 0) throw Error(fmt::format("{} fails its checksum", values_name));
  return text;
}

/// `mode` is zlib's. A reader finds the old file or the new one, never a part.
void replace_file(const fs::path& path, const std::string& text, const char* mode) {
  const fs::path unfinished = fmt::format("{}.{}.part", path.string(), getpid());
  gzFile file = gzopen(unfinished.c_str(), mode);
  const bool is_written = file != nullptr && gzfwrite(text.data(), 1, text.size(), file) == text.size();
  if (gzclose(file) == Z_OK && is_written && std::rename(unfinished.c_str(), path.c_str()) == 0) return;
  const std::string cause = std::generic_category().message(errno);
  std::remove(unfinished.c_str());
  throw Error(fmt::format("cannot write '{}': {}", path.string(), cause));
}

}  // namespace

std::optional<Record> read_baseline(const fs::path& folder) {
  if (!fs::exists(folder / label_name)) return {};
  int format = 0;
  try {
    format = json::parse(read_file(folder / label_name)).at("format");
    if (format <= newest_format) return from_document(json::parse(read_compressed(folder / values_name)));
  } catch (const std::exception& error) {
    throw InputError({folder.string()},
                     fmt::format("this baseline is damaged ({}); restore it, or record it anew with --update",
                                 error.what()));
  }
  throw InputError(
      {(folder / label_name).string()},
      fmt::format("this baseline has format {}, but Sphagnum {} reads only up to format {}; use a "
                  "newer release, or record it anew with --update",
                  format, version(), newest_format));
}

std::size_t write_baseline(const fs::path& folder, const Record& record, const std::string& device) {
  const auto text_of = [](const json& document, int indent) {
    return document.dump(indent, ' ', false, json::error_handler_t::replace) + "\n";
  };
  fs::create_directories(folder);
  // The label comes last, since it makes the folder a baseline. No comparison depends on the rest of it.
  replace_file(folder / values_name, text_of(to_document(record), -1), "wb9");
  const json label{{"format", newest_format}, {"recorded_by", version()}, {"recorded_on", device}};
  replace_file(folder / label_name, text_of(label, 2), "wT");
  return fs::file_size(folder / values_name) + fs::file_size(folder / label_name);
}

}  // namespace sphagnum::regression
