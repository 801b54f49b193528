#pragma once
// Applies the units of a table's columns to the positions and fields that they become.
#include <sphagnum/support/point_file.hpp>
#include <sphagnum/support/table_file.hpp>

namespace sphagnum {

/// Turns the endings of `x_mm` and `pressure_kPa` into units, unless the table also has a plain `x` or
/// `pressure`. Other names stay whole, since scenes refer to them.
void split_off_units(TableFile& table, const FieldUnits& field_units);

/// Sets what `points` says about the unit of its positions, which are in the columns `axes`.
void note_position_units(TableFile& table, const std::vector<std::size_t>& axes, PointFile& points);

/// Converts a column of `values` to the unit of the field of that name, or else to SI if the unit is not from
/// the header. A unit that does not
/// fit the field becomes the flaw of `values`.
void convert_column(const TableFile& table, TableColumn& column, const FieldUnits& field_units,
                    PointFile::Values& values);

}  // namespace sphagnum
