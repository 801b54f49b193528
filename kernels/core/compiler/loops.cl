// The loops that a kernel plugin sees. A work-item takes one particle.

#define PARTICLES uint sphagnum_count
#define FOR_PARTICLES(i) for (uint i = get_global_id(0); i < sphagnum_count; i = UINT_MAX)

// Neighbours are numbered through all the groups of `from`, one after another. The particle `i` is itself
// the neighbour `sphagnum_self + i`, if it is one at all.
#define NEIGHBORS                                                                           \
  global const packed_vector *sphagnum_points, global const packed_vector *sphagnum_others, \
      uint sphagnum_self SPHAGNUM_SOURCE_PARAMETERS

typedef struct {
  vector position;
  uint source;
  // Set while the body runs, and so still set after a `break`.
  bool is_stopped;
} SphagnumWalk;

// The search's loop serves a row of LANES particles and lists more than the neighbours, so this one filters
// it. The names that it makes from `sphagnum_chosen` are macros, which pick the present source's list. The
// two innermost loops run at most once, and only declare `j` and `pair`.
#define FOR_NEIGHBORS(i, j, pair)                                                                    \
  for (SphagnumWalk sphagnum_walk = {load_vector(sphagnum_points, i), 0, false};                     \
       sphagnum_walk.source < SPHAGNUM_SOURCES && !sphagnum_walk.is_stopped; ++sphagnum_walk.source) \
    SPHAGNUM_WALK(sphagnum_chosen, (i) / LANES, sphagnum_index)                                      \
  if (sphagnum_walk.is_stopped)                                                                      \
    break;                                                                                           \
  else                                                                                               \
    for (uint j = sphagnum_chosen_first + sphagnum_index, sphagnum_once = 1; sphagnum_once;          \
         sphagnum_once = 0)                                                                          \
      for (Pair pair = {.is_fluid = sphagnum_chosen_is_fluid};                                       \
           sphagnum_once && j - (i) != sphagnum_self &&                                              \
           sphagnum_meet(sphagnum_walk.position, load_vector(sphagnum_others, j), &pair) &&          \
           (sphagnum_walk.is_stopped = true);                                                        \
           sphagnum_walk.is_stopped = sphagnum_once = 0)

#if SPHAGNUM_SOURCES > 0
#define SPHAGNUM_WALK FOR_EACH_NEIGHBOR
#else
#define SPHAGNUM_WALK(list, row, index) for (uint index = 0; false;)
#endif
