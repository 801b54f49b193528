#include <cmath>
#include <sphagnum/kernel.hpp>
#include <sphagnum/random.hpp>

#include "samples.hpp"

using namespace sphagnum;

namespace {

/// Each row of `inputs` is a counter and a key.
Indices run_philox(const Indices& inputs) {
  constexpr Source caller{"caller.cl", R"(
kernel void call(global const uint* inputs, global uint4* outputs) {
  global const uint* input = inputs + 6 * get_global_id(0);
  outputs[get_global_id(0)] = philox(vload4(0, input), vload2(2, input));
})"};
  const Array rows(test_device(), inputs, 6);
  const Array outputs(test_device(), Scalar::uint32, rows.size(), 4);
  Kernel(test_device(), {philox_source(), caller}, "call")
      .launch(rows.size(), 1, {{"inputs", rows}, {"outputs", outputs}});
  return outputs.read<std::uint32_t>();
}

/// Within five standard deviations.
void check_counts(const Indices& draws, const std::vector<double>& chances) {
  std::vector<double> counts(chances.size());
  for (const auto draw : draws) ++counts.at(draw);
  for (std::size_t k = 0; k < chances.size(); ++k) {
    const double expected = chances[k] * static_cast<double>(draws.size());
    CHECK(std::abs(counts[k] - expected) <= 5 * std::sqrt(expected));
  }
}

}  // namespace

TEST_CASE("Philox gives its authors' known answers", "[algorithm][random]") {
  // From kat_vectors in Random123.
  CHECK(run_philox(Indices(6, 0)) == Indices{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8});
  CHECK(run_philox(Indices(6, 0xffffffff)) == Indices{0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd});
  CHECK(run_philox({0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344, 0xa4093822, 0x299f31d0}) ==
        Indices{0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1});
}

TEST_CASE("a random value depends on its stream and place alone", "[algorithm][random]") {
  const Device& device = test_device(BOTH_FORMS());
  constexpr RandomStream stream{.seed = 0x200000001, .index = 0x400000003};
  Indices inputs;
  for (std::uint32_t block = 0; block < 9000; ++block) inputs.insert(inputs.end(), {block, 0, 3, 4, 1, 2});
  Indices expected = run_philox(inputs);
  for (const std::size_t size : {36'000, 1025, 3, 0}) {
    expected.resize(size);
    CHECK(holds(random_uniform(device, stream, Scalar::uint32, size), expected));
  }
}

TEST_CASE("random reals fill the unit interval evenly", "[algorithm][random]") {
  const Scalar scalar = GENERATE(Scalar::float32, Scalar::float64);
  if (scalar == Scalar::float64 && !test_device().info().has_double) return;
  const auto values = random_uniform(test_device(), {.seed = 7}, scalar, 10'001, 3).read_converted();
  REQUIRE(std::ranges::all_of(values, [](double value) { return value >= 0 && value < 1; }));
  Indices tenths;
  for (const double value : values) tenths.push_back(static_cast<std::uint32_t>(10 * value));
  check_counts(tenths, std::vector(10, 0.1));
}

TEST_CASE("rows are drawn in proportion to their weights", "[algorithm][random]") {
  const auto draw = [](CodeForm form, const auto& weights) {
    return sample_by_weight({test_device(form), weights}, {.seed = 5}, 20'000).template read<std::uint32_t>();
  };
  const Indices draws = draw(CodeForm::vector, std::vector<float>{0, 1, 0, 0, 6, 3, 0});
  check_counts(draws, {0, 0.1, 0, 0, 0.6, 0.3, 0});
  CHECK((draws == draw(CodeForm::scalar, std::vector<float>{0, 1, 0, 0, 6, 3, 0})));
  CHECK((draws == draw(CodeForm::vector, Indices{0, 1, 0, 0, 6, 3, 0})));
  // Their sum is beyond the range of a float.
  check_counts(draw(CodeForm::vector, std::vector{3e38F, 1e38F}), {0.75, 0.25});
  check_counts(draw(CodeForm::vector, std::vector{1e-37F}), {1});
}

TEST_CASE("weights that give no chances are an error", "[algorithm][random]") {
  const auto draw = [](const std::vector<float>& weights) {
    return sample_by_weight({test_device(), weights}, {}, 1);
  };
  CHECK_THROWS_WITH(draw({}), says("no weights"));
  CHECK_THROWS_WITH(draw({0, 0}), says("all zero"));
  CHECK_THROWS_WITH(draw({1, -2}), says("row 1 holds -2"));
  CHECK_THROWS_WITH(draw({1, 1, NAN}), says("row 2 holds nan"));
  CHECK_THROWS_WITH(draw({INFINITY, 1}), says("row 0 holds inf"));
}
