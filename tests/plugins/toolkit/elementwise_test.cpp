#include <limits>
#include <sphagnum/elementwise.hpp>

#include "support/testing.hpp"

using namespace sphagnum;

TEST_CASE("an element-wise formula keeps each scalar type exact", "[elementwise]") {
  const Device& device = test_device();
  for (int type = 0; type <= static_cast<int>(device.info().has_double ? Scalar::float64 : Scalar::float32);
       ++type) {
    visit_scalar(static_cast<Scalar>(type), [&](auto zero) {
      using Number = decltype(zero);
      constexpr Number most = std::numeric_limits<Number>::max();
      const Array values(device, std::vector<Number>{3, 100, most});
      const Array result = elementwise("x > 50 ? x - index : a * x", {{"x", values}, {"a", 7}});
      const bool is_right = result.read<Number>() == std::vector<Number>{21, 99, most - 2};
      CAPTURE(type);
      CHECK(is_right);
    });
  }
}

TEST_CASE("an element-wise formula mixes types, shapes and single rows", "[elementwise]") {
  const Device& device = test_device();
  const Array vectors(device, std::vector<float>{3, 4, -300, 400}, 2);
  const Array turn(device, std::vector<std::int8_t>{0, -1, 1, 0}, 4);
  const Array bytes(device, std::vector<std::uint8_t>{5, 201});
  CHECK(elementwise("m * v + shift", {{"m", turn}, {"v", vectors}, {"shift", std::vector{0.5, 0.0}}})
            .read<float>() == std::vector<float>{-3.5, 3, -399.5, -300});
  CHECK(elementwise("length(v) > 10", {{"v", vectors}}).read<std::uint8_t>() ==
        std::vector<std::uint8_t>{0, 1});
  CHECK(elementwise("v / 2", {{"v", vectors}}, {Scalar::int8}).read<std::int8_t>() ==
        std::vector<std::int8_t>{1, 2, -128, 127});
  CHECK(elementwise("vector(b / 2, mod(b, 7))", {{"b", bytes}}, {.dimensions = 2}).read_converted() ==
        std::vector<double>{2.5, 5, 100.5, 5});
}

TEST_CASE("an element-wise formula is compiled once for all numbers and sizes", "[elementwise]") {
  const auto ramp = [](std::size_t size, double slope) {
    return elementwise("a * index", {{"a", slope}, {"x", Array(test_device(), Scalar::float32, size)}})
        .read<float>();
  };
  CHECK(ramp(0, 1).empty());
  const std::size_t programs = test_device().programs_built();
  CHECK(ramp(129, 0.5).back() == 64);
  CHECK(test_device().programs_built() == programs);
}

TEST_CASE("the pseudo-inverse is that of Moore and Penrose", "[elementwise]") {
  // A regular matrix, the product of (1, 2, 2) and (0, 3, 4), one of rank 2, and zero.
  const std::vector<float> matrices{1,      2, 3, 0, 1, 4, 5, 6, 0, /**/ 0, 3, 4, 0, 6, 8, 0, 6, 8,
                                    /**/ 1, 2, 3, 4, 5, 6, 7, 8, 9, /**/ 0, 0, 0, 0, 0, 0, 0, 0, 0};
  const std::vector<double> numerators{-24, 18, 5,  20,     -15, -4, -5,       4,  1,  /**/ 0, 0, 0,
                                       3,   6,  6,  4,      8,   8,  /**/ -23, -6, 11, -2,     0, 2,
                                       19,  6,  -7, /**/ 0, 0,   0,  0,        0,  0,  0,      0, 0};
  const std::vector<double> denominators{1, 225, 36, 1};
  for (const double scale : {1.0, 1e-25}) {
    const auto found =
        elementwise("s * pseudo_inverse(s * m)", {{"s", scale}, {"m", Array(test_device(), matrices, 9)}})
            .read<float>();
    for (std::size_t k = 0; k < found.size(); ++k)
      CHECK(found[k] == Approx(numerators[k] / denominators[k / 9]).epsilon(1e-4).margin(1e-6));
  }
}

TEST_CASE("an element-wise formula names what is wrong with it", "[elementwise]") {
  const Array two(test_device(), Scalar::float32, 2);
  const Array three(test_device(), Scalar::float32, 3);
  const Array wide(test_device(), Scalar::float32, 2, 5);
  CHECK_THROWS_WITH(elementwise("a + b", {{"a", two}, {"b", three}}), says("'b' has 3 rows"));
  CHECK_THROWS_WITH(elementwise("2 * mas", {{"mass", two}}), says("1:5: unknown name 'mas'"));
  CHECK_THROWS_WITH(elementwise("a", {{"a", wide}}), says("'a' has 5 components"));
  CHECK_THROWS_WITH(elementwise("a", {{"a", 1}}), says("must be an array"));
  CHECK_THROWS_WITH(elementwise("a", {{"a", two}, {"a", 1}}), says("a name of its own"));
}
