#pragma once
#include <array>
#include <filesystem>
#include <optional>
#include <sphagnum/formula.hpp>
#include <sphagnum/source.hpp>

namespace sphagnum {

/// In 2-D the last component is zero.
using Vector = std::array<double, 3>;

/// A piece of a YAML file, with its place.
struct Setting {
  enum class Form { empty, text, list, map };
  Form form = Form::empty;
  /// Its place, whatever the form, and its characters if it is text.
  Text text;
  /// Of a list, or the values of a map.
  std::vector<Setting> items;
  /// Of a map, one for each item.
  std::vector<Text> keys;

  const Location& where() const { return text.where; }
  const Setting* find(std::string_view key) const;
  /// Refuses any other form than `wanted`, though an empty setting may stand for an empty list or map. `name`
  /// is for the message.
  const Setting& expect(Form wanted, std::string_view name) const;
};

/// Reads one YAML document, and refuses whatever YAML would read otherwise than its author meant.
Setting read_yaml(Source source);
/// A file's bytes. If it cannot be read, the error blames `named_at`.
std::string read_file(const std::filesystem::path& path, const Location& named_at = {});

enum class ParameterType {
  real,
  integer,
  boolean,
  vector,
  matrix,
  /// Any text, or one of `choices`.
  text,
  /// A name that formulas and file names can use.
  name,
  /// One name or a list of them.
  names,
  /// Relative to the file that gives it.
  path,
  /// Seconds, or the word `step`.
  interval,
  /// A list or a map that its owner reads itself.
  list,
  map,
  /// One number, a list of them or a list of rows, which its owner counts.
  numbers,
  /// A list that its owner reads itself, or the path of a table.
  list_or_path
};

/// One key that a stage, a shape or a file accepts. Checks, documentation and the schema all come from these.
struct Parameter {
  std::string name;
  ParameterType type = ParameterType::real;
  std::string doc;
  std::string unit;
  std::optional<Setting> default_value;
  /// It may be left out although it has no default.
  bool optional = false;
  /// It must be above zero.
  bool positive = false;
  std::optional<double> min;
  std::optional<double> max;
  std::vector<std::string> choices;
  /// Its numbers may be formulas of `x`, `y`, `z` and `t`.
  bool varies = false;

  /// What a run that is resumed with another value does.
  enum class OnChange { asks_for_consent, goes_on, refuses };
  OnChange on_change = OnChange::asks_for_consent;
};

/// The usual parameters, with their defaults in words. Context::select reads `groups`.
Parameter groups_parameter(const std::string& default_groups = "the fluids, or else all");
Parameter from_parameter(const std::string& default_groups = "`groups`");
Parameter radius_parameter(const std::string& default_radius = "the scheme's support");
Parameter every_parameter();

/// A default, written as it would be in a scene.
inline Setting yaml(std::string_view text) { return read_yaml({"", text}); }

/// The checked values of a map of parameters.
class Options {
 public:
  /// Refuses an unknown, missing or ill-typed key. `owner` is for messages, such as "the stage 'vtk'".
  Options(const Setting& given, const std::vector<Parameter>& parameters, const Constants& constants,
          const std::string& owner);

  /// Only refuses unknown keys.
  static void check_keys(const Setting& given, const std::vector<Parameter>& parameters,
                         const std::string& owner);

  /// Whether it was given or has a default.
  bool has(std::string_view name) const { return values_.contains(name); }
  /// The place of its value, or else of the whole map.
  const Location& where(std::string_view name = {}) const;

  const Setting& setting(std::string_view name) const { return value(name).setting; }
  const std::vector<double>& numbers(std::string_view name) const { return value(name).numbers; }
  /// An interval of `step` is zero.
  double real(std::string_view name) const { return numbers(name).at(0); }
  int integer(std::string_view name) const { return static_cast<int>(real(name)); }
  bool boolean(std::string_view name) const { return real(name) != 0; }
  Vector vector(std::string_view name) const;
  const Text& text(std::string_view name) const { return setting(name).text; }
  std::vector<Text> names(std::string_view name) const;
  std::filesystem::path path(std::string_view name) const;

 private:
  struct Value {
    Setting setting;
    std::vector<double> numbers;
  };
  const Value& value(std::string_view name) const;

  Location where_;
  std::map<std::string, Value, std::less<>> values_;
};

/// The formulas for a value of `components` numbers: one that gives them all, or a list, or a list of rows.
/// `name` is for messages.
std::vector<Text> component_formulas(const Setting& setting, std::size_t components,
                                     const Constants& constants, const std::vector<std::string>& variables,
                                     std::string_view name);

/// `x`, `y` and, in three dimensions, `z`.
std::vector<std::string> axis_names(int dimensions);

}  // namespace sphagnum
