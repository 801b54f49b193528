// The loop over a row's neighbours. A list is a series of words, each the index of a source and a mask of the
// 32 sources up to it, and ends with an empty mask. That takes a third of the memory of plain indices.
// `starts` holds how many particles share a list, and then where the lists begin. Lists of single particles
// are interleaved in tiles of 32, so that work-items side by side read words side by side.

#define NEIGHBOR_PARAMETERS(list) \
  global const uint* restrict list##_starts, global const uint2* restrict list##_words

// Whether the walk has a neighbour left. The next word is loaded as soon as a mask is used up, so that it
// arrives while this neighbour is worked on.
static inline bool next_neighbor(global const uint2* words, uint* at, uint stride, uint* last, uint* mask,
                                 uint* j) {
  if (*mask == 0) return false;
  const uint bit = 31 - clz(*mask);
  *j = *last - bit;
  *mask ^= 1u << bit;
  if (*mask == 0) {
    const uint2 word = words[*at += stride];
    *last = word.x, *mask = word.y;
  }
  return true;
}

#if LANES == 1
#define WORD_STRIDE(starts) (starts[0] == 1 ? 32 : 1)
#define FIRST_WORD(starts, row) \
  (starts[0] == 1 ? starts[1 + (row) / 32] * 32 + (row) % 32 : starts[1 + (row) / 16])
#else
#define WORD_STRIDE(starts) 1
#define FIRST_WORD(starts, row) starts[1 + (row)]
#endif

// One flat loop, so that the work-items of a GPU do not wait for one another at the end of each word.
#define FOR_EACH_NEIGHBOR(list, row, j)                                                         \
  for (uint walk_at = FIRST_WORD(list##_starts, row), walk_stride = WORD_STRIDE(list##_starts), \
            walk_last = list##_words[walk_at].x, walk_mask = list##_words[walk_at].y, j = 0;    \
       next_neighbor(list##_words, &walk_at, walk_stride, &walk_last, &walk_mask, &j);)
