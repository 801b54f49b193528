#pragma once
// Long loops on the host, spread over its cores. Internal to the library.
#include <algorithm>
#include <functional>
#include <sphagnum/internal/large_vector.hpp>
#include <type_traits>
#include <vector>

namespace sphagnum {

/// The indices from `first` to before `end`.
struct Slice {
  /// Its place among the slices of its loop.
  std::size_t number;
  std::size_t first;
  std::size_t end;
};

/// A loop over `count` indices, cut into slices. The cuts do not depend on the number of threads, so neither
/// do results.
struct SlicedLoop {
  std::size_t count = 0;
  /// False if the loop calls code, such as a plugin's, that may not expect threads. The caller's thread then
  /// runs the slices in order.
  bool allows_threads = true;
  /// A slice should take longer than starting a thread does. The default suits a few operations an index.
  std::size_t slice_length = std::size_t{1} << 16U;

  std::size_t slices() const { return (count + slice_length - 1) / slice_length; }
};

/// Returns once all calls have ended. If any throw, it throws the error of the earliest slice, and later
/// slices may not have run.
void for_each_slice(const SlicedLoop& loop, const std::function<void(const Slice&)>& work);

template <class Work>
void for_each_index(const SlicedLoop& loop, const Work& work) {
  for_each_slice(loop, [&](const Slice& slice) {
    for (std::size_t k = slice.first; k < slice.end; ++k) work(k);
  });
}

/// What `work` returns for each slice, in their order.
template <class Work>
auto map_slices(const SlicedLoop& loop, const Work& work) {
  using Result = std::invoke_result_t<Work, const Slice&>;
  static_assert(!std::is_same_v<Result, bool>, "threads cannot share the words of a vector<bool>");
  std::vector<Result> results(loop.slices());
  for_each_slice(loop, [&](const Slice& slice) { results[slice.number] = work(slice); });
  return results;
}

/// The least index that passes `test`, or else the loop's count.
template <class Test>
std::size_t find_index(const SlicedLoop& loop, const Test& test) {
  const std::vector<std::size_t> firsts = map_slices(loop, [&](const Slice& slice) {
    for (std::size_t k = slice.first; k < slice.end; ++k) {
      if (test(k)) return k;
    }
    return loop.count;
  });
  return firsts.empty() ? loop.count : std::ranges::min(firsts);
}

/// The items of all parts, one part after another.
template <class Item>
std::vector<Item> concatenated(std::vector<std::vector<Item>> parts) {
  if (parts.size() == 1) return std::move(parts[0]);
  std::size_t count = 0;
  for (const std::vector<Item>& part : parts) count += part.size();
  std::vector<Item> all = vector_with_room<Item>(count);
  for (std::vector<Item>& part : parts)
    all.insert(all.end(), std::make_move_iterator(part.begin()), std::make_move_iterator(part.end()));
  return all;
}

/// All that `work(index, items)` appends to `items`, in the order of the indices. `items` holds what the
/// earlier indices of the same slice have appended.
template <class Item, class Work>
std::vector<Item> collect_items(const SlicedLoop& loop, const Work& work) {
  return concatenated(map_slices(loop, [&](const Slice& slice) {
    std::vector<Item> items;
    for (std::size_t k = slice.first; k < slice.end; ++k) work(k, items);
    return items;
  }));
}

}  // namespace sphagnum
