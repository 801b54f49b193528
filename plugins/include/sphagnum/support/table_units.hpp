#pragma once
// Finds the units that a table states for its columns, and converts from them.
#include <sphagnum/support/table_file.hpp>
#include <sphagnum/support/table_records.hpp>

namespace sphagnum {

/// If `row`, which stands right below the header, is one of units, this gives them to the columns.
bool take_row_of_units(const Records& row, TableFile& table);

/// The end of a name such as `x_mm`, `time/s` or `velocity_x in m/s`, after the `stem` in any letter case.
/// Nothing if the name does not go on from that stem. The result need not be a unit.
std::optional<std::string> ending_after(std::string_view stem, std::string_view name);

/// Whether both are units, and of one dimension.
bool is_convertible(std::string_view from, std::string_view to);

/// Refuses a column that already has another unit.
void set_unit(TableColumn& column, const std::string& unit, const Location& where);

/// Takes the units that titles and comments state: `s, mm`, `x in mm` or `units: mm`. The columns must have
/// their names. Returns a warning for each other mention of a unit that would change the numbers, and for
/// a unit that is taken but may belong to something else.
std::vector<std::string> take_units_of_remarks(TableFile& table);

/// The factor from the column's unit to `wanted`, or 1 if it has none. Refuses a unit that is unknown or of
/// another dimension. A column with no unit first takes a fitting one of the whole table.
double conversion(const TableFile& table, TableColumn& column, std::string_view wanted);

}  // namespace sphagnum
