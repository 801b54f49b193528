#include "gpu_choice.hpp"

#include <algorithm>
#include <set>
#include <utility>

namespace sphagnum {
namespace {

/// Lower is better: the maker's own, then those that serve many makers' cards. Mesa's Clover comes last,
/// since it stops at OpenCL 1.1.
int driver_order(const Gpu& gpu) {
  if (gpu.platform == "Clover") return 3;
  if (gpu.platform == "Portable Computing Language" || gpu.platform == "clvk") return 2;
  return gpu.platform == "rusticl" ? 1 : 0;
}

bool may_be_same_card(const Gpu& kept, const Gpu& other) {
  // One driver's devices are distinct even at one address: they are the tiles or partitions of a card.
  if (kept.platform_index == other.platform_index) return false;
  if (!kept.address.empty() && !other.address.empty()) return kept.address == other.address;
  // Without an address, only the maker tells. A guess must not lose a discrete GPU to an integrated one.
  return kept.vendor == other.vendor && (!kept.is_integrated || other.is_integrated);
}

}  // namespace

std::vector<std::size_t> preferred_gpus(std::vector<Gpu> gpus) {
  std::ranges::stable_sort(gpus, {},
                           [](const Gpu& gpu) { return std::pair(driver_order(gpu), gpu.is_integrated); });
  std::vector<Gpu> cards;
  // A kept GPU stands for at most one device of each other platform.
  std::set<std::pair<std::size_t, std::size_t>> matched;
  for (const Gpu& gpu : gpus) {
    const auto twin = std::ranges::find_if(cards, [&](const Gpu& card) {
      return may_be_same_card(card, gpu) && !matched.contains({card.index, gpu.platform_index});
    });
    if (twin == cards.end()) {
      cards.push_back(gpu);
    } else {
      matched.emplace(twin->index, gpu.platform_index);
    }
  }
  // Ranks get equal shares, so one on an integrated GPU would hold up all others.
  const bool all_are_integrated = std::ranges::all_of(cards, &Gpu::is_integrated);
  std::vector<std::size_t> indices;
  for (const Gpu& card : cards) {
    if (all_are_integrated || !card.is_integrated) indices.push_back(card.index);
  }
  return indices;
}

}  // namespace sphagnum
