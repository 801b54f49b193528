#include "group.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sphagnum/algorithm.hpp>
#include <sphagnum/error.hpp>
#include <sphagnum/internal/launching.hpp>

#include "embedded/kernels/core/algorithm/group.cl.hpp"

namespace sphagnum {
namespace {

/// Far enough below 2^32 that an index may run a chunk past the end.
constexpr std::size_t most_rows = 4'000'000'000;

std::size_t parts_needed(std::size_t total, std::size_t part) {
  return std::max<std::size_t>((total + part - 1) / part, 1);
}

Kernel with_group_code(const Device& device, std::vector<Source> sources, const std::string& name,
                       Defines defines, Scalar number, std::size_t group_size) {
  if (number == Scalar::float64 && !device.info().has_double) {
    throw Error(fmt::format("{} has no double precision: use an array of float", device.info().name));
  }
  const bool packs = std::ranges::any_of(
      sources, [](const Source& source) { return source.text.find("PACKED(") != std::string_view::npos; });
  sources.insert(sources.begin(), {packing_macros(packs), embedded::group_cl});
  defines.emplace_back("GROUP_SIZE", std::to_string(group_size));
  defines.emplace_back("number", name_of(number));
  return {device, sources, name, defines};
}

}  // namespace

Chunks::Chunks(std::size_t rows, std::size_t grain, std::size_t most)
    : size(parts_needed(rows, grain * most) * grain), count(parts_needed(rows, size)) {
  if (rows > most_rows) {
    throw Error(fmt::format("{} rows are too many for 32-bit indices; the most is {}", rows, most_rows));
  }
}

// A CPU's chunk must be worth waking a thread for.
Chunks::Chunks(const Device& device, std::size_t rows)
    : Chunks(rows, device.uses_vectors() ? 8192 : 2048, 1024) {}

GroupKernel::GroupKernel(const Device& device, const std::vector<Source>& sources, const std::string& name,
                         const Defines& defines, Scalar number)
    : sized_(fit_work_group(device, device.uses_vectors() ? 1 : gpu_group_size, [&](std::size_t size) {
        return with_group_code(device, sources, name, defines, number, size);
      })) {}

void expect_one_component(const Array& array, std::string_view what) {
  if (array.components() != 1) {
    throw Error(fmt::format("{} must have one component, not {}", what, array.components()));
  }
}

void expect_indices(const Array& indices, std::string_view what) {
  expect_one_component(indices, what);
  if (indices.scalar() != Scalar::uint32) {
    throw Error(fmt::format("{} must be of uint, not of {}", what, name_of(indices.scalar())));
  }
}

void expect_indices_below(const Array& indices, std::size_t limit, std::string_view what) {
  expect_indices(indices, what);
  if (indices.empty()) return;
  const std::uint32_t greatest = reduce(indices, Reduction::max).read<std::uint32_t>()[0];
  if (greatest < limit) return;
  throw Error(fmt::format("{} must be below {}, but row {} holds {}", what, limit,
                          argmax(indices).read<std::uint32_t>()[0], greatest));
}

}  // namespace sphagnum
