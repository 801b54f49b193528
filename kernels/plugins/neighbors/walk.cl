// The loop over a row's neighbours. A list is a series of words, each the index of a source and a mask of the
// 32 sources from there on, and ends with an empty mask. That takes a quarter of the memory of plain indices.
// On a GPU the lists of TILE rows are interleaved, so that work-items side by side read words side by side.

#define TILE (LANES == 1 ? 32 : 1)

#define NEIGHBOR_PARAMETERS(list) \
  global const uint* restrict list##_starts, global const uint2* restrict list##_words

static inline bool next_neighbor(global const uint2* restrict words, uint* at, uint* first, uint* mask,
                                 uint* j) {
  if (*mask == 0) {
    const uint2 word = words[*at];
    *at += TILE;
    *first = word.x, *mask = word.y;
    if (*mask == 0) return false;
  }
  const uint skipped = clz(*mask);
  *mask ^= 0x80000000u >> skipped;
  *j = *first + skipped;
  return true;
}

// One flat loop, so that the work-items of a GPU do not wait for one another at the end of each word.
#define FOR_EACH_NEIGHBOR(list, row, j)                                                                 \
  for (uint walk_at = list##_starts[(row) / TILE] * TILE + (row) % TILE, walk_first = 0, walk_mask = 0, \
            j = 0;                                                                                      \
       next_neighbor(list##_words, &walk_at, &walk_first, &walk_mask, &j);)
