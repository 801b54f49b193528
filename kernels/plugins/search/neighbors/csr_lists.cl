// Neighbour lists as compressed sparse rows, in the caller's own indices. Without FILL the search only
// counts; once the counts are summed into offsets, the same search writes the lists.

#if LANES == 1
#define STORE_LANES(value, array) array[0] = value
#else
#define STORE_LANES(value, array) JOIN(vstore, LANES)(value, 0, array)
#endif

// How many words of 32 sources a CPU gathers before it writes them out.
#define HELD_WORDS 64

struct Sink {
  // Each lane's own place among the sources, or none.
  masks own;
#if !FILL
  masks counts;
#else
  global const uint* order;
  global uint* indices;
  // Where each lane's list goes on.
  uint next[LANES];
#if LANES == 1
  uint first;
  uint4 held;
#else
  global const uchar8* set_bits;
  uint words, begins[HELD_WORDS], hits[HELD_WORDS * LANES];
#endif
#endif
};

#if !FILL

INLINE void take_word(uint begin, masks hits, Sink* sink) { sink->counts += popcount(hits); }

#elif LANES == 1

// Work-items side by side write lists far apart, so every store is a memory transaction of its own. Whole
// aligned vectors need a quarter as many. This writes the held indices singly, for a list's two ends.
INLINE void flush(Sink* sink) {
  const uint end = sink->next[0], held = min((end - 1) % 4 + 1, end - sink->first);
  if (held > 0) sink->indices[end - 1] = sink->held.w;
  if (held > 1) sink->indices[end - 2] = sink->held.z;
  if (held > 2) sink->indices[end - 3] = sink->held.y;
}

INLINE void take_word(uint begin, masks hits, Sink* sink) {
  while (hits != 0) {
    const uint skipped = clz(hits);
    hits ^= 0x80000000u >> skipped;
    sink->held = (uint4)(sink->held.yzw, sink->order[begin + skipped]);
    const uint end = ++sink->next[0];
    if (end % 4 != 0) continue;
    if (end - sink->first >= 4) {
      ((global uint4*)sink->indices)[end / 4 - 1] = sink->held;
    } else {
      flush(sink);
    }
  }
}

#else

// shuffle() is not compiled to the one instruction that does it.
#ifdef __AVX2__
#define PICK(values, places) as_uint8(__builtin_ia32_permvarsi256(as_int8(values), as_int8(places)))
#else
#define PICK(values, places) shuffle(values, places)
#endif

// A loop over the bits of each mask would end on a mispredicted branch every few neighbours. Here a table
// gives the places of a byte's set bits; eight indices are stored, and the next byte overwrites the spare
// ones.
INLINE void flush(Sink* sink) {
  for (uint lane = 0; lane < LANES; ++lane) {
    uint found[HELD_WORDS * 32 + 8];
    size_t size = 0;
    for (size_t word = 0; word < sink->words; ++word) {
      const uint hits = sink->hits[word * LANES + lane];
      global const uint* sources = sink->order + sink->begins[word];
#pragma unroll
      for (uint part = 0; part < 4; ++part) {
        const uint byte = (hits >> (24 - 8 * part)) & 255;
        vstore8(PICK(vload8(part, sources), convert_uint8(sink->set_bits[byte])), 0, found + size);
        size += popcount(byte);
      }
    }
    global uint* restrict list = sink->indices + sink->next[lane];
    if (size < 8) {
      for (size_t k = 0; k < size; ++k) list[k] = found[k];
    } else {
      for (size_t k = 0; k + 8 < size; k += 8) vstore8(vload8(0, found + k), 0, list + k);
      vstore8(vload8(0, found + size - 8), 0, list + size - 8);
    }
    sink->next[lane] += size;
  }
  sink->words = 0;
}

INLINE void take_word(uint begin, masks hits, Sink* sink) {
#if defined(__x86_64__) || defined(__aarch64__)
  // The lanes' lists lie far apart in memory, so their starts are fetched while the search goes on.
  global const uint* start = sink->indices + sink->next[sink->words % LANES] + sink->words / LANES * 64;
  for (uint line = 0; line < 4; ++line) __builtin_prefetch((const void*)(size_t)(start + 16 * line), 1);
#endif
  sink->begins[sink->words] = begin;
  STORE_LANES(hits, sink->hits + sink->words * LANES);
  if (++sink->words == HELD_WORDS) flush(sink);
}

#endif

INLINE void take_range(const Search* search, const Segment* segment, uint begin, uint end, Sink* sink) {
  for (; begin < end; begin += 32) {
    masks hits = find_hits(search, segment, begin, min(begin + 32, end));
    const masks own = sink->own - begin;
    hits &= ~(own < 32 ? (masks)0x80000000u >> own : (masks)0);
#if LANES > 1
    const masks lanes = LOAD_LANES(lane_numbers);
    hits = lanes >= segment->first && lanes < segment->last ? hits : (masks)0;
#endif
    take_word(begin, hits, sink);
  }
}

// `lists` receives each target's count, or with FILL holds its offset.
kernel void csr_lists(SEARCH_PARAMETERS, uint rows_per_item, uint skips_own,
                      global const uint* restrict target_order, global uint* restrict lists
#if FILL
                      ,
                      global const uint* restrict source_order, global const uchar8* restrict set_bits,
                      global uint* restrict indices
#endif
) {
  const Search search = MAKE_SEARCH;
  const uint rows = (count + LANES - 1) / LANES, first_row = get_global_id(0) * rows_per_item;
  for (uint row = first_row; row < min(first_row + rows_per_item, rows); ++row) {
    global const uint* owners = target_order + row * LANES;
    const uint lanes = min((uint)LANES, count - row * LANES);
    Sink sink;
#if LANES == 1
    sink.own = skips_own ? row : UINT_MAX;
#else
    sink.own = skips_own ? row * LANES + LOAD_LANES(lane_numbers) : (masks)UINT_MAX;
#endif
#if FILL
    sink.order = source_order, sink.indices = indices;
    for (uint lane = 0; lane < LANES; ++lane) sink.next[lane] = lane < lanes ? lists[owners[lane]] : 0;
#if LANES == 1
    sink.first = sink.next[0], sink.held = 0;
#else
    sink.set_bits = set_bits, sink.words = 0;
#endif
    search_row(&search, row, &sink);
    flush(&sink);
#else
    sink.counts = 0;
    search_row(&search, row, &sink);
    uint counts[LANES];
    STORE_LANES(sink.counts, counts);
    for (uint lane = 0; lane < lanes; ++lane) lists[owners[lane]] = counts[lane];
#endif
  }
}
