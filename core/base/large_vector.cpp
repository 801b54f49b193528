#include <sys/mman.h>

#include <memory>
#include <sphagnum/internal/large_vector.hpp>
#include <sphagnum/internal/slices.hpp>

namespace sphagnum {

void prepare_pages(void* block, std::size_t bytes) {
  constexpr std::size_t page = 4096;
  constexpr std::size_t huge_page = 512 * page;
  if (bytes < 2 * huge_page) return;
  std::align(huge_page, huge_page, block, bytes);
#ifdef MADV_HUGEPAGE
  // Only a hint, so a refusal is no error.
  madvise(block, bytes / huge_page * huge_page, MADV_HUGEPAGE);
#endif
  for_each_index({.count = bytes / page, .slice_length = huge_page / page},
                 [&](std::size_t k) { static_cast<volatile char*>(block)[k * page] = 0; });
}

}  // namespace sphagnum
