#include <cmath>

#include "samples.hpp"

using namespace sphagnum;

namespace {

template <class T>
void check_moves(const Device& device, std::size_t size, int components) {
  CAPTURE(name_of(scalar_of<T>), size, components);
  constexpr std::size_t rows = 1000;
  const auto indices = whole_numbers<std::uint32_t>(size, 0, rows - 1);
  const auto table = whole_numbers<T>(rows * components, 0, 30'000);
  const auto values = whole_numbers<T>(size * components, 0, 20'000);
  std::vector<T> taken;
  std::vector<T> scattered = table;
  for (std::size_t k = 0; k < values.size(); ++k) {
    const std::size_t place = std::size_t{indices[k / components]} * components + k % components;
    taken.push_back(table[place]);
    scattered[place] = values[k];
  }
  Array target(device, table, components);
  CHECK(holds(take(target, Array(device, indices)), taken));
  scatter(Array(device, values, components), Array(device, indices), target);
  CHECK(holds(target, scattered));
}

}  // namespace

TEST_CASE("take and scatter equal a plain loop", "[algorithm][rows]") {
  const Device& device = test_device(BOTH_FORMS());
  for (const std::size_t size : awkward_sizes(device)) {
    CHECK(holds(sequence(device, size), first_indices(size)));
    check_moves<float>(device, size, 1);
  }
  for (const int components : {1, 2, 3, 4, 9}) {
    check_moves<std::uint8_t>(device, 3000, components);
    check_moves<std::int16_t>(device, 3000, components);
    check_moves<double>(device, 3000, components);
  }
}

TEST_CASE("an index out of range is an error that names it", "[algorithm][rows]") {
  const Device& device = test_device();
  Array values(device, std::vector<float>{1, 2, 3});
  const Array indices(device, Indices{2, 3, 0});
  CHECK_THROWS_WITH(take(values, indices), says("below 3, but row 1 holds 3"));
  CHECK_THROWS_WITH(take(Array(device, Scalar::float32), indices), says("below 0"));
  CHECK_THROWS_WITH(scatter(values.copy(), indices, values), says("below 3, but row 1 holds 3"));
  CHECK(values.read<float>() == std::vector<float>{1, 2, 3});
  CHECK_THROWS_WITH(gather(values, values), says("of uint, not of float"));
  CHECK_THROWS_WITH(scatter(indices, indices, values), says("rows of 1 uint"));
  CHECK_THROWS_WITH(scatter(values.copy(), sequence(device, 2), values), says("3 values but 2 indices"));
  CHECK_THROWS_WITH(scatter(values, sequence(device, 3), values), says("pass a copy"));
  CHECK_THROWS_WITH(sequence(device, std::size_t{1} << 32U), says("too many"));
}

TEST_CASE("compact lists the flags that are set", "[algorithm][rows]") {
  const Device& device = test_device(BOTH_FORMS());
  for (const std::size_t size : awkward_sizes(device)) {
    for (const auto& [low, high] : {std::pair{0, 0}, {0, 1}, {1, 200}}) {
      const auto flags = whole_numbers<std::uint8_t>(size, low, high);
      Indices expected = first_indices(size);
      std::erase_if(expected, [&](auto index) { return flags[index] == 0; });
      CHECK(holds(compact(Array(device, flags)), expected));
    }
  }
  CHECK(holds(compact(Array(device, std::vector<float>{0.5, -0.0, NAN, 0})), Indices{0, 2}));
}

TEST_CASE("compact takes chunks of several tiles", "[algorithm][rows][large]") {
  std::vector<std::uint8_t> flags(5'000'001);
  Indices expected;
  for (std::uint32_t k = 0; k < flags.size(); k += 1 + k % 7 * 3) flags[expected.emplace_back(k)] = 1;
  CHECK(holds(compact(Array(test_device(BOTH_FORMS()), flags)), expected));
}
