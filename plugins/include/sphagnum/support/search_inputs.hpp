#pragma once
#include <sphagnum/kernel.hpp>
#include <sphagnum/neighbor_lists.hpp>

/// What the searches ask of their inputs. Each check throws an Error with the
/// cause.
namespace sphagnum::point_search {

/// Reals, few enough to index, and finite with room to square their differences.
void expect_points(const Array& points);
/// The same, with the type and the dimensions of the points.
void expect_queries(const Array& queries, Scalar scalar, int dimensions);
void expect_period(const Period& period, const Array& points);
void expect_neighbor_count(int k);
/// One `scalar` for each of `rows`. `noun` names a value in the message, such as `id`.
void expect_column(const Array& values, std::string_view noun, Scalar scalar, std::size_t rows);
/// No value is NaN or outside the range. The message names the first row that has one.
void expect_between(const Array& values, std::string_view noun, double lowest, double highest);

/// The greatest finite value of a real type.
double greatest(Scalar real);
/// Defines `real`, and its vectors such as `real4`, as `float` or `double`.
Defines real_types(Scalar real);

}  // namespace sphagnum::point_search
