#include <cmath>
#include <cstring>

#include "samples.hpp"

using namespace sphagnum;

namespace {

template <class T>
void check_sort(const Device& device, const std::vector<T>& values, int bits = 0) {
  CAPTURE(name_of(scalar_of<T>), values.size(), bits);
  Indices order = first_indices(values.size());
  std::ranges::stable_sort(order, [&](auto a, auto b) {
    return values[a] < values[b] || (std::isnan(values[b]) && !std::isnan(values[a]));
  });
  std::vector<T> sorted;
  sorted.reserve(values.size());
  for (const auto index : order) sorted.push_back(values[index]);
  Array keys(device, values);
  CHECK(holds(sort_by_key(keys, bits), order));
  // By bytes, which tell the two zeros apart and let a NaN equal itself.
  const auto result = keys.read<T>();
  CHECK(std::ranges::equal(std::as_bytes(std::span(result)), std::as_bytes(std::span(sorted))));
}

/// Any bit patterns, and the type's special values several times over.
template <class T>
std::vector<T> any_values(std::size_t size) {
  using Limits = std::numeric_limits<T>;
  const std::array<T, 9> special{T(0),
                                 T(-T(0)),
                                 Limits::lowest(),
                                 Limits::max(),
                                 Limits::denorm_min(),
                                 Limits::infinity(),
                                 Limits::quiet_NaN(),
                                 T(-Limits::infinity()),
                                 T(-Limits::quiet_NaN())};
  std::mt19937_64 engine(size);
  std::vector<T> values(size);
  for (T& value : values) {
    const std::uint64_t bits = engine();
    std::memcpy(&value, &bits, sizeof value);
    if (engine() % 8 == 0) value = special.at(engine() % special.size());
  }
  return values;
}

}  // namespace

TEST_CASE("a sort equals std::stable_sort at every size", "[algorithm][sort]") {
  const Device& device = test_device(BOTH_FORMS());
  for (const std::size_t size : awkward_sizes(device)) check_sort(device, any_values<std::uint32_t>(size));
}

TEST_CASE("a sort takes keys of any width", "[algorithm][sort][large]") {
  const Device& device = test_device(BOTH_FORMS());
  for (const int bits : {1, 4, 5, 8, 9, 11, 12, 17, 26, 31}) {
    check_sort(device, whole_numbers<std::int32_t>(5000, 0, (1LL << bits) - 1), bits);
    check_sort(device, whole_numbers<std::uint64_t>(5000, 0, (1LL << 2 * bits) - 1), 2 * bits);
  }
  check_sort(device, whole_numbers<std::int8_t>(1000, 0, 127), 8);
  check_sort(device, whole_numbers<std::int16_t>(1000, 0, 511), 9);
}

TEST_CASE("keys of every type sort by value", "[algorithm][sort]") {
  const Device& device = test_device(BOTH_FORMS());
  for (int type = 0; type <= static_cast<int>(Scalar::float64); ++type) {
    visit_scalar(static_cast<Scalar>(type), [&]<class T>(T) { check_sort(device, any_values<T>(1001)); });
  }
}

TEST_CASE("equal keys keep their order, every time", "[algorithm][sort][large]") {
  const Device& device = test_device(BOTH_FORMS());
  for (int run = 0; run < 20; ++run) check_sort(device, whole_numbers<std::uint32_t>(10'000, 0, 7), 3);
  check_sort(device, Indices(10'000, 0xffffffff));
}

TEST_CASE("a long sort loses no values", "[algorithm][sort][large]") {
  const Device& device = test_device(BOTH_FORMS());
  Indices keys(std::size_t{500} * 900);
  for (std::size_t k = 0; k < keys.size(); ++k) keys[k] = k * 7919 % 500;
  check_sort(device, keys);
  // Long enough for several tiles in each chunk on any device.
  check_sort(device, whole_numbers<std::uint32_t>(2'500'001, 0, 99'999), 17);
}

TEST_CASE("a small sort takes two launches for each digit", "[algorithm][sort]") {
  const Device& device = test_device(BOTH_FORMS());
  Array keys(device, whole_numbers<std::uint32_t>(2000, 0, 4095));
  const std::size_t before = device.launches();
  sort_by_key(keys, 12);
  CHECK(device.launches() - before == 4);
}

TEST_CASE("a sort refuses keys that it cannot order", "[algorithm][sort]") {
  Array pairs(test_device(), Scalar::uint32, 4, 2);
  Array reals(test_device(), Scalar::float32, 4);
  Array bytes(test_device(), Scalar::uint8, 4);
  CHECK_THROWS_WITH(sort_by_key(pairs), says("one component, not 2"));
  CHECK_THROWS_WITH(sort_by_key(reals, 8), says("keys of float"));
  CHECK_THROWS_WITH(sort_by_key(bytes, 9), says("9 bits"));
  CHECK_THROWS_WITH(sort_by_key(bytes, -1), says("-1 bits"));
}
