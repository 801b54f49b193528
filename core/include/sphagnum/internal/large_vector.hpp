#pragma once
// Vectors with an item for each particle. The first write to fresh memory takes a page fault every few
// kilobytes, which costs more than most loops that fill it. Internal to the library.
#include <cstddef>
#include <vector>

namespace sphagnum {

/// Has the system supply the pages of a large block at once: huge ones if it can, and on several threads.
/// What the block holds is lost. A small block is left alone.
void prepare_pages(void* block, std::size_t bytes);

/// An empty vector that is about to get `count` items.
template <class Item>
std::vector<Item> vector_with_room(std::size_t count) {
  std::vector<Item> items;
  items.reserve(count);
  prepare_pages(items.data(), count * sizeof(Item));
  return items;
}

/// The same as `std::vector<Item>(count)`.
template <class Item>
std::vector<Item> large_vector(std::size_t count) {
  std::vector<Item> items = vector_with_room<Item>(count);
  items.resize(count);
  return items;
}

}  // namespace sphagnum
