// The loop over a row's neighbours. A list is a series of words, each the index of a source and a mask of the
// 32 sources up to it, and ends with an empty mask. That takes a third of the memory of plain indices.
// `starts` holds how many particles share a list, and then where the lists begin. Lists of single particles
// are interleaved in tiles of 32, so that work-items side by side read words side by side.

#define NEIGHBOR_PARAMETERS(list) \
  global const uint* restrict list##_starts, global const uint2* restrict list##_words

// Takes the next neighbour, and tells whether there was one; if not, `j` is 1, which every array has room
// for. The next word is loaded as soon as a mask is used up, so that it arrives while this neighbour is
// worked on.
static inline bool next_neighbor(global const uint2* words, uint* at, uint stride, uint* last, uint* mask,
                                 uint* j) {
  const bool is_listed = *mask != 0;
  const uint bit = 31 - clz(*mask), flag = 1u << bit;
  *j = *last - bit;
  if (*mask == flag) {
    const uint2 word = words[*at += stride];
    *last = word.x, *mask = word.y;
  } else {
    *mask &= ~flag;
  }
  return is_listed;
}

#if LANES == 1
// The tile's start is loaded before it is known to be needed, so that the two loads wait together.
static inline uint first_word(global const uint* starts, uint row) {
  const uint tile_start = starts[1 + row / 32];
  return starts[0] == 1 ? tile_start * 32 + row % 32 : starts[1 + row / 16];
}
#define WORD_STRIDE(starts) (starts[0] == 1 ? 32 : 1)
#define FIRST_WORD(starts, row) first_word(starts, row)
#else
#define WORD_STRIDE(starts) 1
#define FIRST_WORD(starts, row) starts[1 + (row)]
#endif

#define BEGIN_WALK(list, row)                                                              \
  uint walk_at = FIRST_WORD(list##_starts, row), walk_stride = WORD_STRIDE(list##_starts), \
       walk_last = list##_words[walk_at].x, walk_mask = list##_words[walk_at].y
#define NEXT_NEIGHBOR(list, j) next_neighbor(list##_words, &walk_at, walk_stride, &walk_last, &walk_mask, &j)

// One flat loop, so that the work-items of a GPU do not wait for one another at the end of each word.
#define FOR_EACH_NEIGHBOR(list, row, j) \
  for (BEGIN_WALK(list, row), j = 0; walk_mask != 0 && NEXT_NEIGHBOR(list, j);)

#if LANES == 1
// A work-item's way through its share of a list: the bits of each mask that are in `pattern`.
typedef struct {
  uint at, stride, pattern, j;
  // The word at hand with what is left of its mask, and the next one, which is loaded early.
  uint2 word, ahead;
  uint left;
} Walk;

static inline Walk begin_walk(global const uint* starts, global const uint2* words, uint row, uint share,
                              uint shares) {
  Walk walk = {FIRST_WORD(starts, row), WORD_STRIDE(starts), UINT_MAX / ((1u << shares) - 1) << share};
  // All empty lists share the first word.
  if (walk.at < walk.stride) return walk;
  walk.word = words[walk.at];
  if (shares > 1) walk.ahead = words[walk.at += walk.stride];
  walk.left = walk.word.y & walk.pattern;
  return walk;
}

// Like next_neighbor. A share may have nothing in a word, and then passes one turn idly.
static inline bool next_candidate(global const uint2* words, Walk* walk, uint shares) {
  const bool is_listed = walk->left != 0;
  const uint bit = 31 - clz(walk->left), flag = 1u << bit;
  walk->j = walk->word.x - bit;
  if (shares == 1 && walk->left == flag) {
    walk->word = words[walk->at += walk->stride];
    walk->left = walk->word.y;
  } else {
    walk->left &= ~flag;
  }
  if (shares > 1 && walk->left == 0 && walk->word.y != 0) {
    walk->word = walk->ahead;
    walk->ahead = words[walk->at += walk->stride];
    walk->left = walk->word.y & walk->pattern;
  }
  return is_listed;
}

// Two neighbours between tests for the end, so that their loads wait for memory together.
#define FOR_EACH_SHARED_CANDIDATE(list, row, j, is_listed, share, shares)                             \
  for (Walk walk = begin_walk(list##_starts, list##_words, row, share, shares);                       \
       (shares > 1 ? walk.word.y : walk.left) != 0;)                                                  \
  _Pragma("unroll") for (uint walk_turn = 0, j = 0, is_listed = 0;                                    \
                         walk_turn < 2 && (is_listed = next_candidate(list##_words, &walk, shares) || \
                                                       (shares == 1 && walk_turn == 0),               \
                                           j = walk.j, true);                                         \
                         ++walk_turn)
#define FOR_EACH_CANDIDATE(list, row, j, is_listed) FOR_EACH_SHARED_CANDIDATE(list, row, j, is_listed, 0, 1)
#else
#define FOR_EACH_CANDIDATE(list, row, j, is_listed) FOR_EACH_NEIGHBOR(list, row, j)
#endif
