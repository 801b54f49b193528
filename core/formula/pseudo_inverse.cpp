// A complete orthogonal decomposition (Golub and Van Loan, Matrix Computations, chapter 5), without branches.
#include "value.hpp"

namespace sphagnum::formula {
namespace {

using Row = std::vector<Number>;

/// One equation of `matrix * result = identity`.
struct Equation {
  Row left;
  Row right;

  void add(Number factor, const Equation& other) {
    for (std::size_t k = 0; k < left.size(); ++k) {
      left[k] = left[k] + factor * other.left[k];
      right[k] = right[k] + factor * other.right[k];
    }
  }
};

Row longest_column(const std::vector<Equation>& equations) {
  Row longest;
  for (std::size_t index = 0; index < equations.size(); ++index) {
    Row column;
    for (const Equation& equation : equations) column.push_back(equation.left[index]);
    if (index == 0) longest = column;
    const Number is_longer = dot(longest, longest) < dot(column, column);
    for (std::size_t k = 0; k < column.size(); ++k) longest[k] = is_longer.choose(column[k], longest[k]);
  }
  return longest;
}

/// Zero for a row whose square is no more than `least`.
Number inverse_square(const Row& row, double least) {
  const Number square = dot(row, row);
  return (least < square).choose(square.constant(1) / square, square.constant(0));
}

}  // namespace

Value pseudo_inverse(const Scope& scope, const Value& matrix) {
  const std::size_t size = scope.dimensions;
  const Number zero = scope.constant(0);
  // Scaled to entries of at most 1, so that squares neither overflow nor vanish.
  Number largest = zero;
  for (const Number part : matrix.parts) largest = part.apply(Operation::abs).apply(Operation::max, largest);
  const Number scale = (0.0 < largest).choose(scope.constant(1) / largest, zero);
  const Equation nothing{Row(size, zero), Row(size, zero)};
  std::vector<Equation> equations(size, nothing);
  for (std::size_t k = 0; k < size * size; ++k) equations[k / size].left[k % size] = scale * matrix.parts[k];
  for (std::size_t k = 0; k < size; ++k) equations[k].right[k] = scope.constant(1);

  // Sums of some hundred terms carry noise of up to this size.
  const double noise = 64 * scope.epsilon;
  Value result{Rank::matrix, Row(size * size, zero)};
  std::vector<Equation> solved;
  while (solved.size() < size) {
    // The equations' part along their strongest direction; all zeros once only noise is left.
    const Row column = longest_column(equations);
    const Number share = inverse_square(column, noise * noise);
    Equation next = nothing;
    for (std::size_t k = 0; k < size; ++k) next.add(share * column[k], equations[k]);
    for (std::size_t k = 0; k < size; ++k) equations[k].add(-column[k], next);
    // With orthogonal left sides, each equation adds its own part of the shortest solution.
    for (const Equation& earlier : solved)
      next.add(-dot(next.left, earlier.left) * inverse_square(earlier.left, 0), earlier);
    const Number weight = inverse_square(next.left, 0);
    for (std::size_t k = 0; k < size * size; ++k)
      result.parts[k] = result.parts[k] + weight * next.left[k / size] * next.right[k % size];
    solved.push_back(next);
  }
  for (Number& part : result.parts) part = scale * part;
  return result;
}

}  // namespace sphagnum::formula
