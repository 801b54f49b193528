#include "value.hpp"

namespace sphagnum::formula {
namespace {

/// The matrix of cofactors. With `join` = add instead of subtract, the sizes of the terms that cancel in
/// them.
std::vector<Number> cofactors(const std::vector<Number>& matrix, Operation join) {
  if (matrix.size() == 4) {
    const Number zero = matrix[0].constant(0);
    return {matrix[3], zero.apply(join, matrix[2]), zero.apply(join, matrix[1]), matrix[0]};
  }
  const auto at = [&](std::size_t row, std::size_t column) { return matrix[row % 3 * 3 + column % 3]; };
  std::vector<Number> result;
  for (std::size_t row = 0; row < 3; ++row) {
    for (std::size_t column = 0; column < 3; ++column) {
      const Number first = at(row + 1, column + 1) * at(row + 2, column + 2);
      result.push_back(first.apply(join, at(row + 1, column + 2) * at(row + 2, column + 1)));
    }
  }
  return result;
}

Number expand_first_row(const std::vector<Number>& matrix, Operation join) {
  return dot(std::span(matrix).first(matrix.size() == 4 ? 2 : 3), cofactors(matrix, join));
}

std::vector<Number> magnitudes(std::vector<Number> parts) {
  for (Number& part : parts) part = part.apply(Operation::abs);
  return parts;
}

Number largest_magnitude(const std::vector<Number>& parts) {
  Number largest = parts[0].constant(0);
  for (const Number magnitude : magnitudes(parts)) largest = magnitude.apply(Operation::max, largest);
  return largest;
}

}  // namespace

Value identity_matrix(const Scope& scope) {
  std::vector<double> numbers(scope.size_of(Rank::matrix));
  for (std::size_t k = 0; k < numbers.size(); k += scope.dimensions + 1) numbers[k] = 1;
  return scope.constants(Rank::matrix, numbers);
}

Number dot(std::span<const Number> left, std::span<const Number> right) {
  Number sum = left[0] * right[0];
  for (std::size_t k = 1; k < left.size(); ++k) sum = sum + left[k] * right[k];
  return sum;
}

Value transpose(const Scope& scope, const Value& matrix) {
  Value result = matrix;
  const std::size_t size = scope.dimensions;
  for (std::size_t k = 0; k < result.parts.size(); ++k)
    result.parts[k] = matrix.parts[k % size * size + k / size];
  return result;
}

Value matrix_product(const Scope& scope, const Value& left, const Value& right) {
  const Value columns = right.rank == Rank::matrix ? transpose(scope, right) : right;
  const std::size_t size = scope.dimensions;
  Value result{std::min(left.rank, right.rank), {}};
  for (std::size_t row = 0; row < left.parts.size(); row += size) {
    for (std::size_t column = 0; column < columns.parts.size(); column += size) {
      result.parts.push_back(
          dot(std::span(left.parts).subspan(row, size), std::span(columns.parts).subspan(column, size)));
    }
  }
  return result;
}

Number determinant(const Value& matrix) { return expand_first_row(matrix.parts, Operation::subtract); }

Value inverse(const Scope& scope, const Value& matrix) {
  // Scaled to entries of at most 1, so that the determinant neither overflows nor vanishes.
  const Number scale = scope.constant(1) / largest_magnitude(matrix.parts);
  Value scaled = matrix;
  for (Number& part : scaled.parts) part = part * scale;
  Value result = transpose(scope, {Rank::matrix, cofactors(scaled.parts, Operation::subtract)});
  const Number volume = determinant(scaled);
  // Singular if the condition number passes 1 / rounding, or if the determinant is all cancellation.
  const Number noise =
      largest_magnitude(result.parts) + expand_first_row(magnitudes(scaled.parts), Operation::add);
  const Number is_regular = 4 * scope.epsilon * noise < volume.apply(Operation::abs);
  const Value identity = identity_matrix(scope);
  for (std::size_t k = 0; k < result.parts.size(); ++k) {
    result.parts[k] = is_regular.choose(result.parts[k] * (scale / volume), identity.parts[k]);
  }
  return result;
}

}  // namespace sphagnum::formula
