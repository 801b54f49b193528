#include <sphagnum/support/units.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <string>

#include <sphagnum/support/table_file.hpp>

namespace sphagnum {
namespace {

struct NamedUnit {
  /// Parted by spaces. Those of four letters or more may also end in `s`.
  std::string_view names;
  Unit unit;
};

constexpr std::array<int, 4> of_length{1, 0, 0, 0};
constexpr std::array<int, 4> of_mass{0, 1, 0, 0};
constexpr std::array<int, 4> of_time{0, 0, 1, 0};
constexpr std::array<int, 4> of_force{1, 1, -2, 0};
constexpr std::array<int, 4> of_pressure{-1, 1, -2, 0};
constexpr std::array<int, 4> of_energy{2, 1, -2, 0};
constexpr std::array<int, 4> of_volume{3, 0, 0, 0};

// The micro sign and the Greek mu look alike, as do the degree sign and the Spanish ordinal.
constexpr std::array named_units = std::to_array<NamedUnit>({
    {"m metre meter", {1, of_length}},
    {"km kilometre kilometer", {1e3, of_length}},
    {"dm", {1e-1, of_length}},
    {"cm centimetre centimeter", {1e-2, of_length}},
    {"mm millimetre millimeter", {1e-3, of_length}},
    {"um \u00B5m \u03BCm micron micrometre micrometer", {1e-6, of_length}},
    {"nm", {1e-9, of_length}},
    {"in inch inches", {0.0254, of_length}},
    {"ft foot feet", {0.3048, of_length}},
    {"s sec secs second", {1, of_time}},
    {"ms msec millisecond", {1e-3, of_time}},
    {"us \u00B5s \u03BCs microsecond", {1e-6, of_time}},
    {"min minute", {60, of_time}},
    {"h hr hour", {3600, of_time}},
    {"rad radian 1 -", {1}},
    {"mrad", {1e-3}},
    {"deg degree \u00B0 \u00BA", {std::numbers::pi / 180}},
    {"kg", {1, of_mass}},
    {"g", {1e-3, of_mass}},
    {"l L ltr litre liter", {1e-3, of_volume}},
    {"ml mL", {1e-6, of_volume}},
    {"K kelvin", {1, {0, 0, 0, 1}}},
    {"N", {1, of_force}},
    {"kN", {1e3, of_force}},
    {"J Nm", {1, of_energy}},
    {"W", {1, {2, 1, -3, 0}}},
    {"Pa", {1, of_pressure}},
    {"mPa", {1e-3, of_pressure}},
    {"hPa mbar", {1e2, of_pressure}},
    {"kPa", {1e3, of_pressure}},
    {"MPa", {1e6, of_pressure}},
    {"bar", {1e5, of_pressure}},
    {"atm", {101325, of_pressure}},
    {"psi", {6894.757293168361, of_pressure}},
});

/// Nothing if no unit has that name, or if two have, as for `mpa` in any case.
std::optional<Unit> find_unit(std::string_view name, bool is_any_case) {
  const auto spaced = [&](std::string_view text) {
    return " " + (is_any_case ? lower_case(text) : std::string(text)) + " ";
  };
  const bool is_plural = name.size() > 4 && (name.ends_with('s') || name.ends_with('S'));
  const std::array spellings{spaced(name), spaced(name.substr(0, name.size() - (is_plural ? 1 : 0)))};
  std::optional<Unit> found;
  for (const NamedUnit& entry : named_units) {
    const std::string names = spaced(entry.names);
    if (names.find(spellings[0]) == std::string::npos && names.find(spellings[1]) == std::string::npos)
      continue;
    if (found) return {};
    found = entry.unit;
  }
  return found;
}

/// One name with its power, such as `m3` or `s^-1`.
std::optional<Unit> read_power(std::string_view text, int sign, bool is_any_case) {
  int power = 1;
  if (text.size() > 1 && text.back() >= '1' && text.back() <= '4') {
    power = text.back() - '0';
    text.remove_suffix(1);
    if (text.ends_with('-')) power = -power;
    text = text.substr(0, text.find_last_not_of("^-") + 1);
  }
  std::optional<Unit> unit = find_unit(text, false);
  if (!unit && is_any_case) unit = find_unit(text, true);
  if (!unit) return {};
  unit->factor = std::pow(unit->factor, sign * power);
  for (int& exponent : unit->dimension) exponent *= sign * power;
  return unit;
}

}  // namespace

std::optional<Unit> read_unit(std::string_view text, bool is_any_case) {
  if (text.size() > 40) return {};
  std::string plain(text);
  for (const auto& [typeset, typed] :
       std::to_array<std::pair<std::string_view, std::string_view>>({{"\u00B9", "1"},
                                                                     {"\u00B2", "2"},
                                                                     {"\u00B3", "3"},
                                                                     {"\u207B", "-"},
                                                                     {"\u00B7", " "},
                                                                     {"**", "^"},
                                                                     {" /", "/"},
                                                                     {"/ ", "/"}})) {
    for (std::size_t at = 0; (at = plain.find(typeset, at)) != std::string::npos;)
      plain.replace(at, typeset.size(), typed);
  }
  Unit product;
  int sign = 1;
  for (std::string_view rest = plain;;) {
    const std::size_t end = rest.find_first_of("/ *.");
    const std::optional<Unit> part = read_power(rest.substr(0, end), sign, is_any_case);
    if (!part) return {};
    product.factor *= part->factor;
    for (std::size_t k = 0; k < product.dimension.size(); ++k)
      product.dimension.at(k) += part->dimension.at(k);
    if (end == std::string_view::npos) return product;
    // All that follows a slash divides, as in `kg/m s`.
    if (rest[end] == '/') sign = -1;
    rest.remove_prefix(end + 1);
  }
}

}  // namespace sphagnum
