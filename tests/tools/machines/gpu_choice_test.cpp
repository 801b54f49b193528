#include "device/gpu_choice.hpp"

#include "support/testing.hpp"

namespace {

using sphagnum::Gpu;
using Indices = std::vector<std::size_t>;

constexpr std::uint32_t amd = 0x1002;
constexpr std::uint32_t intel = 0x8086;
constexpr std::uint32_t nvidia = 0x10de;

/// Takes the GPUs of each platform, and numbers them as `Device::list` would.
Indices preferred(const std::vector<std::pair<std::string, std::vector<Gpu>>>& platforms) {
  std::vector<Gpu> all;
  for (const auto& [name, gpus] : platforms) {
    const std::size_t first = all.size();
    for (Gpu gpu : gpus) {
      gpu.index = all.size();
      gpu.platform_index = first;
      gpu.platform = name;
      all.push_back(gpu);
    }
  }
  return sphagnum::preferred_gpus(all);
}

Gpu discrete(std::uint32_t vendor, const char* address = "") {
  return {.vendor = vendor, .address = address};
}
Gpu integrated(std::uint32_t vendor, const char* address = "") {
  return {.vendor = vendor, .is_integrated = true, .address = address};
}

}  // namespace

TEST_CASE("A discrete GPU is preferred to an integrated one") {
  CHECK(preferred({}).empty());
  CHECK(preferred({{"Intel", {integrated(intel)}}}) == Indices{0});
  CHECK(preferred({{"Intel", {integrated(intel)}}, {"NVIDIA", {discrete(nvidia)}}}) == Indices{1});
  CHECK(preferred({{"AMD", {integrated(amd), discrete(amd), discrete(amd)}}}) == Indices{1, 2});
  CHECK(preferred({{"AMD", {integrated(amd)}}, {"rusticl", {discrete(amd)}}}) == Indices{1});
}

TEST_CASE("A card with two drivers counts once, under its maker's") {
  const std::vector pair{discrete(amd, "0:3:0"), discrete(amd, "0:4:0")};
  CHECK(preferred({{"rusticl", pair}, {"AMD", pair}}) == Indices{2, 3});
  CHECK(preferred({{"AMD", pair}, {"AMD", pair}}) == Indices{0, 1});
  CHECK(preferred({{"rusticl", pair}, {"AMD", {pair[1]}}}) == Indices{2, 0});
  // The maker's driver knows best whether it is integrated.
  CHECK(preferred({{"rusticl", {discrete(intel, "0:0:2"), pair[0]}},
                   {"Intel", {integrated(intel, "0:0:2")}}}) == Indices{1});
}

TEST_CASE("Cards without an address are paired by their maker") {
  const std::vector pair{discrete(amd), discrete(amd)};
  CHECK(preferred({{"Clover", pair}, {"rusticl", pair}, {"AMD", pair}}) == Indices{4, 5});
  CHECK(preferred({{"AMD", {discrete(amd, "0:3:0")}}, {"Clover", pair}}) == Indices{0, 2});
  CHECK(preferred({{"AMD", {discrete(amd)}}, {"NVIDIA", {discrete(nvidia)}}}) == Indices{0, 1});
}

TEST_CASE("The tiles of a card are GPUs of their own") {
  const std::vector tiles{discrete(intel, "0:3:0"), discrete(intel, "0:3:0")};
  CHECK(preferred({{"Intel", tiles}}) == Indices{0, 1});
}
