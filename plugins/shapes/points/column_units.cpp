#include "column_units.hpp"

#include <fmt/format.h>

#include <algorithm>

#include <sphagnum/support/table_units.hpp>
#include <sphagnum/support/units.hpp>

namespace sphagnum {

void split_off_units(TableFile& table, const FieldUnits& field_units) {
  FieldUnits stems{{"x", "m"}, {"y", "m"}, {"z", "m"}};
  for (const auto& [name, unit] : field_units) {
    for (const char* part : {"", "_x", "_y", "_z"}) stems.emplace(name + part, unit);
  }
  for (const auto& [stem, unit] : stems) {
    const auto is_plain = [&stem = stem](const TableColumn& column) {
      return lower_case(column.name) == stem;
    };
    if (std::ranges::any_of(table.columns, is_plain)) continue;
    for (TableColumn& column : table.columns) {
      const std::optional<std::string> ending = ending_after(stem, column.name);
      if (!ending || !is_convertible(*ending, unit)) continue;
      column.name.resize(stem.size());
      set_unit(column, *ending, column.where);
    }
  }
}

void note_position_units(TableFile& table, const std::vector<std::size_t>& axes, PointFile& points) {
  const TableColumn* without_unit = nullptr;
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    TableColumn& column = table.columns[axes[axis]];
    try {
      points.unit_lengths.at(axis) = conversion(table, column, "m");
    } catch (const InputError& error) {
      // A scale can stand for a length that is not known here, but not for another quantity.
      if (column.unit.empty() || read_unit(column.unit.value)) throw;
      if (!points.unit_flaw) points.unit_flaw = error;
    }
    if (column.unit.empty()) without_unit = &column;
    if (points.unit_lengths.at(axis) != 1) points.unit = column.unit.value;
  }
  if (points.unit.empty() || without_unit == nullptr) return;
  points.unit_flaw.emplace(
      without_unit->where,
      fmt::format("'{}' has no unit, but another coordinate is in '{}'; give each its unit",
                  without_unit->name, points.unit));
}

void convert_column(const TableFile& table, TableColumn& column, const FieldUnits& field_units,
                    PointFile::Values& values) {
  const std::string& unit = column.unit.value;
  const auto field = field_units.find(lower_case(values.name));
  double factor = 1;
  if (field != field_units.end() && read_unit(field->second)) {
    // A 2-D scene's masses are per metre of span.
    const bool is_per_span = field->first == "mass" && is_convertible(unit, "kg/m");
    try {
      factor = conversion(table, column, is_per_span ? "kg/m" : field->second);
    } catch (const InputError& error) {
      values.flaw = error;
    }
  } else if (unit.empty() || (field != field_units.end() && unit == field->second)) {
    return;
  } else if (const std::optional<Unit> known = read_unit(unit, false)) {
    factor = known->factor;
    // Release 0.1 promised not to convert these, so a scene's own formulas may do it.
    if (factor != 1 && column.unit.where.line == column.where.line) {
      values.unit_note = {
          LogLevel::warning,
          fmt::format("gives '{}' in '{}', and its numbers are taken as they are; to have them "
                      "converted, declare the field with a 'unit' in a term file",
                      values.name, unit)};
      return;
    }
  } else {
    values.unit_note = {LogLevel::warning,
                        noting_encoding(fmt::format(
                            "gives '{}' in '{}', which is no known unit, so its numbers are taken as they "
                            "are; if that is meant, leave the unit out",
                            values.name, unit))};
  }
  if (factor == 1) return;
  for (double& value : column.values) value *= factor;
  values.unit_note = {LogLevel::info, fmt::format("gives '{}' in '{}', so its numbers are multiplied by {:g}",
                                                  values.name, unit, factor)};
}

}  // namespace sphagnum
