#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <sphagnum/scene_value.hpp>

namespace sphagnum {

SceneValue::SceneValue(const std::string& text) : text_("\"") {
  for (const char letter : text) {
    const bool is_plain = static_cast<unsigned char>(letter) >= ' ' && letter != '"' && letter != '\\';
    text_ += is_plain ? std::string(1, letter) : fmt::format("\\x{:02x}", static_cast<int>(letter));
  }
  text_ += '"';
}

SceneValue::SceneValue(char opening, const std::vector<std::string>& items, char closing)
    : text_(fmt::format("{}{}{}", opening, fmt::join(items, ", "), closing)) {
  if (text_.size() <= 80 && text_.find('\n') == std::string::npos) return;
  text_ = opening;
  for (const char letter : fmt::format("\n{}", fmt::join(items, ",\n")))
    text_ += letter == '\n' ? "\n  " : std::string(1, letter);
  text_ += fmt::format("\n{}", closing);
}

std::string SceneValue::text_of(double number) { return fmt::format("{}", number); }

SceneValue list_of(const std::vector<SceneValue>& items) {
  std::vector<std::string> texts;
  std::ranges::transform(items, std::back_inserter(texts), &SceneValue::text);
  return {'[', texts, ']'};
}

SceneValue map_of(const std::vector<std::pair<std::string, SceneValue>>& entries) {
  std::vector<std::string> texts;
  texts.reserve(entries.size());
  for (const auto& [key, value] : entries) texts.push_back(SceneValue(key).text() + ": " + value.text());
  return {'{', texts, '}'};
}

}  // namespace sphagnum
