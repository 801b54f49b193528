#include <numeric>
#include <sphagnum/error.hpp>
#include <sphagnum/kernel.hpp>

#include "support/testing.hpp"

using namespace sphagnum;

namespace {
constexpr Source scale_source{"scale.cl", R"(
kernel void scale(uint count, global number* values, number factor) {
  if (get_global_id(0) < count) values[get_global_id(0)] *= factor;
})"};
}

TEST_CASE("an array keeps its rows as it grows", "[device]") {
  std::vector<int> values(300);
  std::iota(values.begin(), values.end(), 0);
  Array array(test_device(), values, 3);
  array.resize(100'000);
  array.zero(100);
  values.resize(300'000);
  CHECK(array.read<int>() == values);
  CHECK_THROWS_WITH(array.read<float>(), says("array of int"));
  CHECK_THROWS_WITH(array.read<int>(99'999, 2), says("do not fit"));
}

TEST_CASE("an empty array is ordinary", "[device]") {
  Array array(test_device(), Scalar::float32);
  array.zero();
  Kernel(test_device(), {scale_source}, "scale", {{"number", "float"}})
      .launch(0, {{"count", 0}, {"values", array}, {"factor", 2}});
  CHECK(array.copy().read<float>().empty());
}

TEST_CASE("an argument may have a built-in function's name", "[device]") {
  const Kernel kernel(test_device(), {{"named.cl", "kernel void named(int step) {}"}}, "named");
  CHECK(kernel.parameters().at(0).name == "step");
}

TEST_CASE("arguments bind by name and are checked", "[device]") {
  const Array values(test_device(), std::vector<float>{1, 2, 3});
  const Kernel kernel(test_device(), {scale_source}, "scale", {{"number", "float"}});
  kernel.launch(3, {{"factor", 0.5}, {"values", values}, {"count", 3}});
  CHECK(values.read<float>() == std::vector<float>{0.5, 1, 1.5});
  CHECK_THROWS_WITH(kernel.launch(3, {{"values", values}, {"count", 3}}), says("not given 'factor'"));
  CHECK_THROWS_WITH(kernel.launch(3, {{"factor", 1}, {"values", values}, {"count", -3}}),
                    says("does not fit"));
  CHECK_THROWS_WITH(kernel.launch(3, {{"factor", 1}, {"values", values}, {"count", 3}, {"size", 3}}),
                    says("no argument 'size'"));
  const Array wrong(test_device(), Scalar::int32, 3);
  CHECK_THROWS_WITH(kernel.launch(3, {{"factor", 1}, {"values", wrong}, {"count", 3}}), says("array of int"));
}

TEST_CASE("programs are cached by all their text and macros", "[device]") {
  const Device& device = test_device();
  const auto result = [&](std::string_view header, const std::string& offset) {
    const Array out(device, Scalar::int32, 1);
    const Source body{"body.cl", "kernel void answer(global int* out) { *out = BASE + OFFSET; }"};
    Kernel(device, {{"header.cl", header}, body}, "answer", {{"OFFSET", offset}})
        .launch(1, 1, {{"out", out}});
    return out.read<int>()[0];
  };
  CHECK(result("#define BASE 10", "1") == 11);
  const std::size_t built = device.programs_built();
  CHECK(result("#define BASE 10", "1") == 11);
  CHECK(device.programs_built() == built);
  CHECK(result("#define BASE 20", "1") == 21);
  CHECK(result("#define BASE 10", "2") == 12);
}

TEST_CASE("a compiler error names the source's file and line", "[device]") {
  CHECK_THROWS_WITH(Kernel(test_device(), {{"mine.cl", "\nkernel void broken() { nonsense; }"}}, "broken"),
                    says("mine.cl:2"));
}

TEST_CASE("an unknown device is refused with the list", "[device]") {
  CHECK_THROWS_AS(Device("99"), InputError);
  CHECK_THROWS_WITH(Device("fast"), says(Device::list()[0].name));
}

TEST_CASE("temporary arrays reuse memory", "[device]") {
  const auto use = [] { return Array(test_device(), Scalar::float32, 1'000'000).size(); };
  use();
  const std::size_t peak = test_device().peak_bytes();
  for (int k = 0; k < 100; ++k) use();
  CHECK(test_device().peak_bytes() == peak);
}
