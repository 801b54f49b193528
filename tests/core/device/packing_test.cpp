// Small arrays share one buffer, and a kernel may take them all as one argument.
#include <numeric>
#include <random>
#include <sphagnum/internal/launching.hpp>

#include "support/testing.hpp"

using namespace sphagnum;

namespace {

constexpr Source packed_source{"packed.cl", R"(
kernel void PACKED(blend, (uchar small, uint count, global const int* values, float2 factors, long large,
                         global const int* absent, uint reads_absent, global float* mixed)) {
  UNPACK(blend);
  const uint k = get_global_id(0);
  if (k < count) mixed[k] = factors.x * values[k] + factors.y * small + (large >> 40) + (reads_absent ? *absent : 0);
})"};

}  // namespace

TEST_CASE("arrays that come and go keep their own values", "[device]") {
  const Device& device = test_device(BOTH_FORMS());
  std::mt19937 random(1);
  std::map<int, Array> arrays;
  for (int turn = 0; turn < 3000; ++turn) {
    const int name = static_cast<int>(random() % 60);
    arrays.erase(name);
    const std::size_t size = 1 + random() % (std::size_t{1} << (random() % 18));
    if (random() % 4 != 0) arrays.emplace(name, Array(device, std::vector<int>(size, name)));
  }
  REQUIRE(arrays.size() > 30);
  for (const auto& [name, array] : arrays) CHECK(array.read<int>() == std::vector<int>(array.size(), name));
}

TEST_CASE("a packed kernel gets its arguments, whether its arrays are small or large", "[device]") {
  const Device& device = test_device(BOTH_FORMS());
  const Kernel kernel(device, {packing_macros(), packed_source}, "blend");
  const std::size_t too_large_to_share = device.info().memory_bytes / 1000 / sizeof(int);
  for (const std::size_t size : {std::size_t{3}, too_large_to_share, std::size_t{5}}) {
    std::vector<int> numbers(size);
    std::iota(numbers.begin(), numbers.end(), 1);
    const Array values(device, numbers);
    const Array mixed(device, Scalar::float32, 3);
    kernel.launch(3, {{"count", 3},
                      {"mixed", mixed},
                      {"small", 7},
                      {"large", std::int64_t{3} << 40U},
                      {"factors", std::vector<double>{0.5, 10}},
                      optional_array("absent", nullptr),
                      {"reads_absent", 0},
                      {"values", values}});
    CHECK(mixed.read<float>() == std::vector<float>{73.5, 74, 74.5});
  }
}
