#pragma once
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace sphagnum {

/// A scene, or a part of one, that is built in code: a number, a text or formula, a list or a map.
///   const SceneValue box = map_of({{"min", list_of({0, 0})}, {"max", list_of({width, "2 * a"})}});
class SceneValue {
 public:
  SceneValue(bool truth) : text_(truth ? "true" : "false") {}
  template <class Number>
    requires std::is_arithmetic_v<Number>
  SceneValue(Number number) : text_(text_of(static_cast<double>(number))) {}
  SceneValue(const std::string& text);
  SceneValue(const char* text) : SceneValue(std::string(text)) {}

  /// YAML, for a Source or a file. The lines that errors name are these.
  const std::string& text() const { return text_; }

 private:
  friend SceneValue list_of(const std::vector<SceneValue>& items);
  friend SceneValue map_of(const std::vector<std::pair<std::string, SceneValue>>& entries);
  SceneValue(char opening, const std::vector<std::string>& items, char closing);
  static std::string text_of(double number);

  std::string text_;
};

SceneValue list_of(const std::vector<SceneValue>& items);
SceneValue map_of(const std::vector<std::pair<std::string, SceneValue>>& entries);

}  // namespace sphagnum
