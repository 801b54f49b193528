#include <cmath>

#include "samples.hpp"

using namespace sphagnum;

namespace {

template <class T>
void check_scans(const Device& device, const std::vector<T>& values, int components = 1) {
  CAPTURE(name_of(scalar_of<T>), values.size(), components);
  std::vector<T> sums(components);
  std::vector<T> exclusive(values.size());
  std::vector<T> inclusive(values.size());
  for (std::size_t k = 0; k < values.size(); ++k) {
    exclusive[k] = sums[k % components];
    inclusive[k] = sums[k % components] += values[k];
  }
  const Array array(device, values, components);
  CHECK(holds(exclusive_scan(array), exclusive));
  CHECK(holds(inclusive_scan(array), inclusive));
  CHECK(reduce(array, Reduction::sum).read<T>() == sums);
}

template <class T>
void check_extrema(const Device& device, const std::vector<T>& values, int components = 1) {
  CAPTURE(name_of(scalar_of<T>), values.size(), components);
  std::vector<T> least(values.begin(), values.begin() + components);
  std::vector<T> greatest = least;
  Indices least_at(components);
  Indices greatest_at(components);
  for (std::size_t k = 0; k < values.size(); ++k) {
    const std::size_t component = k % components;
    if (values[k] < least[component]) least[component] = values[k], least_at[component] = k / components;
    if (values[k] > greatest[component])
      greatest[component] = values[k], greatest_at[component] = k / components;
  }
  const Array array(device, values, components);
  CHECK(reduce(array, Reduction::min).read<T>() == least);
  CHECK(reduce(array, Reduction::max).read<T>() == greatest);
  CHECK(argmin(array).read<std::uint32_t>() == least_at);
  CHECK(argmax(array).read<std::uint32_t>() == greatest_at);
}

}  // namespace

TEST_CASE("scans and sums equal a plain loop", "[algorithm][reduce]") {
  const Device& device = test_device(BOTH_FORMS());
  for (const std::size_t size : awkward_sizes(device)) {
    CHECK(holds(exclusive_scan(Array(device, Indices(size, 1))), first_indices(size)));
    check_scans(device, whole_numbers<std::uint32_t>(size, 0, 0xffffffff));
    check_scans(device, whole_numbers<float>(3 * size, -9, 9), 3);
  }
  check_scans(device, whole_numbers<std::uint64_t>(9000, 0, 1LL << 62));
}

TEST_CASE("extrema are found at their first place", "[algorithm][reduce]") {
  const Device& device = test_device(BOTH_FORMS());
  for (const std::size_t size : awkward_sizes(device)) {
    if (size == 0) continue;
    check_extrema(device, whole_numbers<float>(size, 1, 5000));
    check_extrema(device, whole_numbers<float>(3 * size, -5000, -1), 3);
  }
  for (const int components : {2, 4, 5, 49}) {
    check_extrema(device, whole_numbers<float>(std::size_t{301} * components, -999, 999), components);
  }
  check_extrema(device, std::vector<float>(9000, INFINITY));
  check_extrema(device, std::vector<float>{0.0F, -0.0F, 0.0F});
}

TEST_CASE("the narrowest and widest types reduce", "[algorithm][reduce]") {
  const Device& device = test_device(BOTH_FORMS());
  const Array bytes(device, std::vector<std::int8_t>{-5, -128, -3, -3});
  check_scans(device, whole_numbers<std::int8_t>(99, -1, 1));
  CHECK(reduce(bytes, Reduction::max).read<std::int8_t>()[0] == -3);
  CHECK(reduce(Array(device, Scalar::int8), Reduction::max).read<std::int8_t>()[0] == -128);
  CHECK(reduce(Array(device, Scalar::uint64), Reduction::min).read<std::uint64_t>()[0] == UINT64_MAX);
  if (!device.info().has_double) return;
  CHECK(reduce(Array(device, std::vector{1.0, 0x1p-50}), Reduction::sum).read<double>()[0] == 1 + 0x1p-50);
}

TEST_CASE("no rows reduce to the identity", "[algorithm][reduce]") {
  const Array none(test_device(BOTH_FORMS()), Scalar::float32, 0, 2);
  CHECK(reduce(none, Reduction::min).read<float>() == std::vector{INFINITY, INFINITY});
  CHECK(reduce(none, Reduction::max).read<float>() == std::vector{-INFINITY, -INFINITY});
  CHECK_THROWS_WITH(argmin(none), says("empty"));
}

TEST_CASE("a NaN is never dropped", "[algorithm][reduce]") {
  const Device& device = test_device(BOTH_FORMS());
  for (const std::uint32_t place : {0, 17, 8191, 19'998}) {
    auto values = whole_numbers<float>(20'000, -99, 99);
    values[place] = values.back() = NAN;
    const Array array(device, values);
    for (const Reduction reduction : {Reduction::sum, Reduction::min, Reduction::max}) {
      CHECK(std::isnan(reduce(array, reduction).read<float>()[0]));
    }
    CHECK(argmin(array).read<std::uint32_t>()[0] == place);
    CHECK(argmax(array).read<std::uint32_t>()[0] == place);
  }
}

TEST_CASE("long sums stay accurate", "[algorithm][reduce][large]") {
  const Device& device = test_device(BOTH_FORMS());
  constexpr std::size_t size = 9'000'001;
  // A plain loop in single precision is 7 % out.
  const Array tenths(device, std::vector<float>(size, 0.1F));
  CHECK(reduce(tenths, Reduction::sum).read<float>()[0] == Approx(0.1 * size).epsilon(1e-5));
  CHECK(inclusive_scan(tenths).read<float>(size - 1, 1)[0] == Approx(0.1 * size).epsilon(1e-5));
  CHECK(holds(exclusive_scan(Array(device, Indices(size, 1))), first_indices(size)));
  check_extrema(device, whole_numbers<float>(size, 0, 999'999));
}
