#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <sphagnum/algorithm.hpp>
#include <sphagnum/error.hpp>
#include <sphagnum/internal/launching.hpp>

#include "embedded/kernels/core/algorithm/sort.cl.hpp"
#include "group.hpp"

namespace sphagnum {
namespace {

/// The chunks whose counts are added up together.
constexpr std::size_t bunch_size = 32;
/// A GPU work-item's share of a tile. An odd number keeps the shares in different memory banks.
constexpr std::size_t keys_per_item = 15;
/// A GPU's group has a work-item for each digit. On a CPU, 11 bits save a pass but take twice the time, as
/// the places being written no longer fit the cache.
constexpr int digit_bits = 8;
constexpr std::size_t digits = 1U << digit_bits;

Scalar key_type_for(const Array& keys) { return keys.row_bytes() == 8 ? Scalar::uint64 : Scalar::uint32; }

GroupKernel sort_kernel(const Array& keys, const std::string& name) {
  return {keys.device(),
          {embedded::sort_cl},
          name,
          {{"key", name_of(key_type_for(keys))},
           {"DIGITS", std::to_string(digits)},
           {"BUNCH", std::to_string(bunch_size)},
           {"RUN", std::to_string(keys_per_item)}}};
}

/// Sorts keys of 4 or 8 bytes by their low `bits`.
Array radix_sort(Array& keys, int bits) {
  const Device device = keys.device();
  const std::size_t size = keys.size();
  // A stable sort has one answer, so the cut may suit the device: as many groups as run at once.
  const Chunks chunks(
      size, device.uses_vectors() ? 16384 : keys_per_item * GroupKernel::gpu_group_size,
      launch_sizes(device).sort_groups * std::max<std::size_t>(device.info().compute_units, 16));
  const int passes = (bits - 1) / digit_bits + 1;
  const std::size_t bunches = (chunks.count - 1) / bunch_size + 1;
  const Array chunk_counts(device, Scalar::uint32, chunks.count * digits);
  Array bunch_counts(device, Scalar::uint32, passes * bunches * digits);
  if (bunches > 1) bunch_counts.zero();

  const GroupKernel count_digits = sort_kernel(keys, "count_digits");
  const GroupKernel move_keys = sort_kernel(keys, "move_keys");
  Array moved_keys(device, keys.scalar(), size);
  Array indices(device, Scalar::uint32, passes > 1 ? size : 0);
  Array moved_indices(device, Scalar::uint32, size);
  for (int pass = 0; pass < passes; ++pass) {
    const int shift = pass * bits / passes;
    const unsigned mask = (1U << ((pass + 1) * bits / passes - shift)) - 1;
    count_digits.launch(chunks.count, {{"size", size},
                                       {"chunk_size", chunks.size},
                                       {"pass", pass},
                                       {"shift", shift},
                                       {"mask", mask},
                                       {"keys", keys},
                                       {"chunk_counts", chunk_counts},
                                       {"bunch_counts", bunch_counts}});
    move_keys.launch(chunks.count, {{"size", size},
                                    {"chunk_size", chunks.size},
                                    {"pass", pass},
                                    {"shift", shift},
                                    {"mask", mask},
                                    {"chunk_counts", chunk_counts},
                                    {"bunch_counts", bunch_counts},
                                    {"keys", keys},
                                    {"indices", indices},
                                    {"moved_keys", moved_keys},
                                    {"moved_indices", moved_indices}});
    std::swap(keys, moved_keys);
    std::swap(indices, moved_indices);
  }
  return indices;
}

/// Unsigned keys of 4 or 8 bytes that are in the same order as the values.
Array ordered_keys(const Array& values) {
  std::uint64_t sign_bit = 0;
  std::uint64_t infinity = 0;
  visit_scalar(values.scalar(), [&]<class T>(T) {
    if constexpr (std::is_signed_v<T>) sign_bit = std::uint64_t{1} << (8 * sizeof(T) - 1);
    if constexpr (std::is_floating_point_v<T>)
      infinity = sign_bit - (1ULL << (std::numeric_limits<T>::digits - 1));
  });
  const Chunks chunks(values.device(), values.size());
  Array keys(values.device(), key_type_for(values), values.size());
  sort_kernel(keys, "make_keys")
      .launch(chunks.count, {{"size", values.size()},
                             {"chunk_size", chunks.size},
                             {"bytes", values.row_bytes()},
                             {"sign_bit", sign_bit},
                             {"infinity", infinity},
                             {"values", values},
                             {"keys", keys}});
  return keys;
}

}  // namespace

Array sort_by_key(Array& keys, int bits) {
  expect_one_component(keys, "sort_by_key: the keys");
  const int all_bits = 8 * static_cast<int>(keys.row_bytes());
  if (bits < 0 || bits > all_bits || (bits > 0 && is_real(keys.scalar()))) {
    throw Error(fmt::format("sort_by_key: keys of {} cannot be whole numbers of {} bits",
                            name_of(keys.scalar()), bits));
  }
  if (keys.empty()) return {keys.device(), Scalar::uint32};
  const int sorted_bits = bits > 0 ? bits : all_bits;
  if (keys.scalar() == key_type_for(keys) || (bits > 0 && all_bits >= 32))
    return radix_sort(keys, sorted_bits);
  Array ordered = ordered_keys(keys);
  Array indices = radix_sort(ordered, sorted_bits);
  keys = gather(keys, indices);
  return indices;
}

}  // namespace sphagnum
