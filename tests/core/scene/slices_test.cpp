// The helpers of long loops on the host.
#include <algorithm>
#include <map>
#include <random>
#include <sphagnum/internal/slices.hpp>
#include <sphagnum/internal/tiled_map.hpp>
#include <thread>

#include "support/testing.hpp"

using namespace sphagnum;

TEST_CASE("A sliced loop gives what a plain loop gives", "[slices]") {
  const std::size_t count = GENERATE(0, 1, 6, 7, 8, 1000);
  const bool allows_threads = GENERATE(false, true);
  CAPTURE(count, allows_threads);
  const SlicedLoop loop{.count = count, .allows_threads = allows_threads, .slice_length = 7};

  std::vector<int> visits(count);
  for_each_index(loop, [&](std::size_t k) { ++visits.at(k); });
  CHECK(visits == std::vector<int>(count, 1));

  const auto append = [](std::size_t k, std::vector<std::size_t>& items) {
    items.insert(items.end(), k % 3, k);
  };
  std::vector<std::size_t> expected;
  for (std::size_t k = 0; k < count; ++k) append(k, expected);
  CHECK(collect_items<std::size_t>(loop, append) == expected);

  CHECK(find_index(loop, [](std::size_t k) { return k % 100 == 7; }) == std::min<std::size_t>(count, 7));
  CHECK(find_index(loop, [](std::size_t) { return false; }) == count);
}

TEST_CASE("A sliced loop passes on the error of its earliest index", "[slices]") {
  const SlicedLoop loop{.count = 1000, .allows_threads = GENERATE(false, true), .slice_length = 3};
  const auto fail_late = [](std::size_t k) {
    if (k >= 500) throw Error(std::to_string(k));
  };
  CHECK_THROWS_WITH(for_each_index(loop, fail_late), "500");
}

TEST_CASE("A loop that allows no threads stays on its caller's", "[slices]") {
  const auto threads = map_slices({.count = 1000, .allows_threads = false, .slice_length = 1},
                                  [](const Slice&) { return std::this_thread::get_id(); });
  CHECK(std::ranges::count(threads, std::this_thread::get_id()) == 1000);
}

TEST_CASE("Preparing pages writes nothing beyond its block", "[slices]") {
  const std::size_t bytes = GENERATE(0, 5000, 4'194'304, 9'000'001);
  constexpr std::ptrdiff_t margin = 10'001;
  std::vector<char> memory(bytes + 2 * margin, 1);
  prepare_pages(memory.data() + margin, bytes);
  CHECK(std::count(memory.begin(), memory.begin() + margin, 1) == margin);
  CHECK(std::count(memory.end() - margin, memory.end(), 1) == margin);
  CHECK((large_vector<char>(bytes) == std::vector<char>(bytes)));
}

namespace {

template <std::size_t Axes>
void compare_tiled_map_with_tree(std::int64_t middle) {
  std::mt19937 engine(Axes);
  std::uniform_int_distribution<std::int64_t> number(middle - 20, middle + 20);
  const auto any_cell = [&] {
    CellIndex<Axes> cell{};
    std::ranges::generate(cell, [&] { return number(engine); });
    return cell;
  };
  TiledMap<int, Axes> tiled;
  std::map<CellIndex<Axes>, int> tree;
  CHECK(tiled.find(any_cell()) == nullptr);
  for (int k = 1; k <= 2000; ++k) {
    const CellIndex<Axes> cell = any_cell();
    tiled[cell] += k;
    tree[cell] += k;
  }
  CHECK(tiled.values().size() == tree.size());
  for (int k = 0; k < 20'000; ++k) {
    const CellIndex<Axes> cell = any_cell();
    const int* found = tiled.find(cell);
    REQUIRE((found == nullptr ? -1 : *found) == (tree.contains(cell) ? tree.at(cell) : -1));
  }
}

}  // namespace

TEST_CASE("A tiled map holds what a tree holds", "[slices]") {
  const auto middle = GENERATE(as<std::int64_t>(), 0, -1'000'000'000'000'000'000);
  compare_tiled_map_with_tree<2>(middle);
  compare_tiled_map_with_tree<3>(middle);
}
