#include <sphagnum/sparse.hpp>

#include "samples.hpp"

using namespace sphagnum;

namespace {

std::vector<float> transposed(const std::vector<float>& block, std::size_t columns) {
  std::vector<float> result(block.size());
  for (std::size_t k = 0; k < block.size(); ++k)
    result[k % columns * (block.size() / columns) + k / columns] = block[k];
  return result;
}

void check_product(const Device& device, std::size_t rows, int longest_row, int vectors) {
  CAPTURE(rows, longest_row, vectors);
  constexpr std::size_t column_count = 77;
  Indices offsets{0};
  for (const auto length : whole_numbers<std::uint32_t>(rows, 0, longest_row))
    offsets.push_back(offsets.back() + length);
  const auto columns = whole_numbers<std::uint32_t>(offsets.back(), 0, column_count - 1);
  const auto values = whole_numbers<float>(offsets.back(), -9, 9);
  const auto block = whole_numbers<float>(column_count * vectors, -20, 20);
  std::vector<float> expected(rows * vectors);
  for (std::size_t k = 0; k < expected.size(); ++k) {
    for (auto entry = offsets[k / vectors]; entry < offsets[k / vectors + 1]; ++entry) {
      expected[k] += values[entry] * block[std::size_t{columns[entry]} * vectors + k % vectors];
    }
  }
  const SparseMatrix matrix({device, offsets}, {device, columns}, {device, values}, column_count);
  const Array by_rows(device, block, vectors);
  const Array by_columns(device, transposed(block, vectors));
  const std::size_t programs = device.programs_built();
  CHECK(holds(matrix.multiply(by_rows), expected));
  CHECK(holds(matrix.multiply(by_columns, Order::column_major), expected));
  CHECK(
      holds(matrix.multiply(by_rows, Order::row_major, Order::column_major), transposed(expected, vectors)));
  CHECK(holds(matrix.multiply(by_columns, Order::column_major, Order::column_major),
              transposed(expected, vectors)));
  CHECK(device.programs_built() == programs);
}

}  // namespace

TEST_CASE("a sparse product equals a plain loop in every order", "[algorithm][sparse]") {
  const Device& device = test_device(BOTH_FORMS());
  for (const std::size_t rows : {0, 1, 255, 256, 257, 3000}) check_product(device, rows, 6, 1);
  check_product(device, 10, 0, 2);
  check_product(device, 130, 200, 5);
  check_product(device, 4, 5000, 3);
}

TEST_CASE("a sparse matrix refuses arrays that do not fit", "[algorithm][sparse]") {
  const Device& device = test_device();
  const auto matrix = [&](const Indices& offsets, const Indices& columns) {
    return SparseMatrix({device, offsets}, {device, columns}, {device, std::vector<float>(3)}, 2);
  };
  CHECK_THROWS_WITH(matrix({}, {0, 1, 1}), says("one more offset"));
  CHECK_THROWS_WITH(matrix({1, 3}, {0, 1, 1}), says("offset 0 is 1"));
  CHECK_THROWS_WITH(matrix({0, 2, 1, 3}, {0, 1, 1}), says("offset 2 is 1"));
  CHECK_THROWS_WITH(matrix({0, 4, 3}, {0, 1, 1}), says("offset 1 is 4"));
  CHECK_THROWS_WITH(matrix({0, 2}, {0, 1, 1}), says("its 3 entries, but offset 1 is 2"));
  CHECK_THROWS_WITH(matrix({0, 3}, {0, 2, 1}), says("below 2, but row 1 holds 2"));
  CHECK_THROWS_WITH(matrix({0, 3}, {0, 1}), says("3 values but 2 column indices"));
  const SparseMatrix sound = matrix({0, 3}, {0, 1, 1});
  CHECK_THROWS_WITH(sound.multiply({device, Scalar::int32, 2}), says("vectors of int"));
  CHECK_THROWS_WITH(sound.multiply({device, Scalar::float32, 4}), says("array of 4 rows"));
  CHECK_THROWS_WITH(sound.multiply({device, Scalar::float32, 5}, Order::column_major),
                    says("array of 5 rows"));
}

TEST_CASE("sums by cell equal a plain loop", "[algorithm][sparse]") {
  const Device& device = test_device(BOTH_FORMS());
  for (const auto& [size, cell_count] : {std::pair{0, 3}, {1, 1}, {257, 9000}, {5000, 256}, {5000, 2}}) {
    const auto cells = whole_numbers<std::uint32_t>(size, 0, cell_count - 1);
    const auto values = whole_numbers<float>(std::size_t{2} * size, -9, 9);
    const auto weights = whole_numbers<float>(size, 0, 5);
    std::vector<float> plain(std::size_t{2} * cell_count);
    std::vector<float> weighted = plain;
    for (std::size_t k = 0; k < values.size(); ++k) {
      plain[std::size_t{2} * cells[k / 2] + k % 2] += values[k];
      weighted[std::size_t{2} * cells[k / 2] + k % 2] += weights[k / 2] * values[k];
    }
    CHECK(holds(sum_by_cell({device, cells}, cell_count, {device, values, 2}), plain));
    CHECK(holds(sum_by_cell({device, cells}, cell_count, {device, values, 2}, {device, weights}), weighted));
  }
  const Array two(device, Scalar::float32, 2);
  CHECK_THROWS_WITH(sum_by_cell(sequence(device, 2), 1, two), says("below 1, but row 1 holds 1"));
  CHECK_THROWS_WITH(sum_by_cell(sequence(device, 3), 3, two), says("2 values but 3 cells"));
  CHECK_THROWS_WITH(sum_by_cell(sequence(device, 2), 2, two, sequence(device, 2)), says("weights of uint"));
}

TEST_CASE("one crowded cell sums accurately", "[algorithm][sparse][large]") {
  const Device& device = test_device(BOTH_FORMS());
  constexpr std::size_t size = 1'000'000;
  // A plain loop in single precision is 1 % out.
  const Array sums = sum_by_cell({device, Indices(size, 1)}, 2, {device, std::vector<float>(size, 0.1F)});
  CHECK(sums.read<float>()[1] == Approx(0.1 * size).epsilon(5e-5));
}
