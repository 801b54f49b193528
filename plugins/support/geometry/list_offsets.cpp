#include <sphagnum/support/list_offsets.hpp>

#include <fmt/format.h>

#include <sphagnum/algorithm.hpp>
#include <sphagnum/error.hpp>
#include <sphagnum/kernel.hpp>

#include "embedded/kernels/plugins/support/count_wraps.cl.hpp"

namespace sphagnum::point_search {

Array list_offsets(const Array& counts) {
  const std::size_t lists = counts.size() - 1;
  Array offsets = exclusive_scan(counts);
  Array wraps(counts.device(), Scalar::uint32, 1);
  wraps.zero();
  Kernel(counts.device(), {embedded::count_wraps_cl}, "count_wraps")
      .launch(lists, {{"count", lists}, {"offsets", offsets}, {"wraps", wraps}});
  if (const std::uint64_t high = wraps.read<std::uint32_t>()[0]; high != 0) {
    throw Error(fmt::format(
        "{} neighbours overflow the 32-bit offsets of the lists: use a smaller radius or fewer queries",
        (high << 32U) + offsets.read<std::uint32_t>(lists, 1)[0]));
  }
  return offsets;
}

}  // namespace sphagnum::point_search
