#include <numeric>
#include <sphagnum/algorithm.hpp>

#include "embedded/kernels/core/algorithm/compact.cl.hpp"
#include "group.hpp"

namespace sphagnum {

Array compact(const Array& flags) {
  expect_one_component(flags, "compact: the flags");
  const Device& device = flags.device();
  if (flags.empty()) return {device, Scalar::uint32};
  const Defines defines{{"flag", name_of(flags.scalar())}};
  const Chunks chunks(device, flags.size());
  const Array counts(device, Scalar::uint32, chunks.count);
  GroupKernel(device, {embedded::compact_cl}, "count_flags", defines)
      .launch(chunks.count,
              {{"size", flags.size()}, {"chunk_size", chunks.size}, {"flags", flags}, {"counts", counts}});
  const auto counted = counts.read<std::uint32_t>();
  Array indices(device, Scalar::uint32, std::accumulate(counted.begin(), counted.end(), std::size_t{0}));
  if (indices.empty()) return indices;
  GroupKernel(device, {embedded::compact_cl}, "list_flags", defines)
      .launch(chunks.count, {{"size", flags.size()},
                             {"chunk_size", chunks.size},
                             {"flags", flags},
                             {"counts", counts},
                             {"indices", indices}});
  return indices;
}

}  // namespace sphagnum
