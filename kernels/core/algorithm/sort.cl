// One pass of a stable radix sort of unsigned `key`s, in two launches: count each chunk's digits, then move
// its keys. No scan is launched between the two. Counts are also added up for each BUNCH of chunks, which
// leaves so few numbers that every group can sum those before its own.

INLINE uint digit_of(key value, uint shift, uint mask) { return (uint)(value >> shift) & mask; }

INLINE size_t bunch_row(uint pass, uint bunch) {
  return (pass * ((GROUPS - 1) / BUNCH + 1) + bunch) * DIGITS;
}

GROUP_KERNEL void PACKED(count_digits,
                         (uint size, uint chunk_size, uint pass, uint shift, uint mask,
                          global const void* keys, global uint* chunk_counts, global uint* bunch_counts)) {
  UNPACK(count_digits);
  local uint counts[DIGITS];
  const uint begin = GROUP * chunk_size, end = min(begin + chunk_size, size);
  for (uint digit = ITEM; digit <= mask; digit += GROUP_SIZE) counts[digit] = 0;
  synchronize();
  for (uint first = begin + ITEM; first < end; first += 8 * GROUP_SIZE) {
    // Loads come first, so that they do not wait for the counters.
    uint digits[8];
#pragma unroll
    for (uint k = 0; k < 8; ++k) {
      digits[k] = digit_of(((global const key*)keys)[min(first + k * GROUP_SIZE, end - 1)], shift, mask);
    }
#pragma unroll
    for (uint k = 0; k < 8; ++k) {
      if (first + k * GROUP_SIZE < end)
        GROUP_SIZE == 1 ? counts[digits[k]]++ : atomic_inc(counts + digits[k]);
    }
  }
  synchronize();
  for (uint digit = ITEM; digit <= mask; digit += GROUP_SIZE) {
    chunk_counts[GROUP * DIGITS + digit] = counts[digit];
    if (GROUPS > BUNCH) atomic_add(bunch_counts + bunch_row(pass, GROUP / BUNCH) + digit, counts[digit]);
  }
}

// Sets `next` to where this chunk's first key with each digit goes.
INLINE void find_places(uint pass, uint mask, global const uint* chunk_counts,
                        global const uint* bunch_counts, local uint* next, local uint* scratch) {
  const uint own = GROUP / BUNCH;
  uint smaller = 0;
  for (uint first = 0; first <= mask; first += GROUP_SIZE) {
    const uint digit = first + ITEM;
    uint earlier = 0, everywhere = 0, total;
    if (digit <= mask) {
#pragma unroll 8
      for (uint bunch = 0; bunch * BUNCH < GROUPS; ++bunch) {
        const uint count = bunch == own ? 0 : bunch_counts[bunch_row(pass, bunch) + digit];
        everywhere += count;
        earlier += bunch < own ? count : 0;
      }
#pragma unroll 8
      for (uint chunk = own * BUNCH; chunk < min((own + 1) * BUNCH, GROUPS); ++chunk) {
        const uint count = chunk_counts[chunk * DIGITS + digit];
        everywhere += count;
        earlier += chunk < GROUP ? count : 0;
      }
    }
    next[digit] = smaller + group_scan(everywhere, scratch, &total) + earlier;
    smaller += total;
  }
}

#if GROUP_SIZE > 1
// A GPU first sorts a tile of keys in local memory, so that those with one digit are stored together. What it
// sorts are tags: a key's digit in the high half and its place in the tile in the low half. Each work-item
// takes RUN of them.
#define TILE (RUN * GROUP_SIZE)
#define EACH(k) _Pragma("unroll") for (uint k = 0; k < RUN; ++k)
#define STRIPED(k) (k * GROUP_SIZE + ITEM)
// Eight rows of counters with a column for each work-item, and a row of zeros to make the number odd.
#define COUNTER_ROWS 9

// Sorts the tags stably by the four bits from `shift` on. Each work-item counts its run in a column of its
// own, and a scan of the whole table turns counts into ranks. A word holds the counters of d and d + 8.
INLINE void split_tags(uint shift, local uint* tags, local uint* counters, local uint* scratch) {
  for (uint row = 0; row < COUNTER_ROWS; ++row) counters[STRIPED(row)] = 0;
  uint held[RUN], ranks[RUN];
  EACH(k) {
    held[k] = tags[ITEM * RUN + k];
    const uint row = held[k] >> shift & 7, half_shift = (held[k] >> shift & 8) * 2;
    const uint count = counters[STRIPED(row)];
    counters[STRIPED(row)] = count + (1U << half_shift);
    ranks[k] = count;
  }
  synchronize();
  local uint* stretch = counters + ITEM * COUNTER_ROWS;
  uint sum = 0, total;
  for (uint k = 0; k < COUNTER_ROWS; ++k) sum += stretch[k];
  sum = group_scan(sum, scratch, &total);
  // The high halves come after all the low ones.
  sum += total << 16;
  for (uint k = 0; k < COUNTER_ROWS; ++k) {
    const uint count = stretch[k];
    stretch[k] = sum;
    sum += count;
  }
  synchronize();
  EACH(k) {
    const uint row = held[k] >> shift & 7, half_shift = (held[k] >> shift & 8) * 2;
    tags[(ranks[k] + counters[STRIPED(row)]) >> half_shift & 0xffff] = held[k];
  }
  synchronize();
}

// Moves one word of each of a tile's rows. It passes through `staged` so that loads and stores both coalesce.
INLINE void move_words(uint rows, size_t stride, global const uint* from, global uint* to, const uint* tags,
                       const uint* places, local uint* staged) {
  EACH(k) staged[STRIPED(k)] = from[min(STRIPED(k), rows - 1) * stride];
  synchronize();
  EACH(k) {
    if (STRIPED(k) < rows) to[places[k] * stride] = staged[tags[k] & 0xffff];
  }
  synchronize();
}
#endif

// The first pass makes the indices rather than reading them.
GROUP_KERNEL void PACKED(move_keys,
                         (uint size, uint chunk_size, uint pass, uint shift, uint mask,
                          global const uint* restrict chunk_counts, global const uint* restrict bunch_counts,
                          global const void* restrict keys, global const uint* restrict indices,
                          global void* restrict moved_keys, global uint* restrict moved_indices)) {
  UNPACK(move_keys);
  local uint next[DIGITS], scratch[SCRATCH_SIZE];
  find_places(pass, mask, chunk_counts, bunch_counts, next, scratch);
  const uint begin = GROUP * chunk_size, end = min(begin + chunk_size, size);
#if GROUP_SIZE == 1
  for (uint row = begin; row < end; ++row) {
    const key value = ((global const key*)keys)[row];
    const uint place = next[digit_of(value, shift, mask)]++;
    ((global key*)moved_keys)[place] = value;
    moved_indices[place] = pass == 0 ? row : indices[row];
  }
#else
  local uint tile[TILE], counters[COUNTER_ROWS * GROUP_SIZE];
  for (uint first = begin; first < end; first += TILE) {
    const uint rows = min((uint)TILE, end - first);
    EACH(k) {
      const key value = ((global const key*)keys)[first + min(STRIPED(k), rows - 1)];
      // Places past the end take the greatest digit, and so stay there.
      tile[STRIPED(k)] = (STRIPED(k) < rows ? digit_of(value, shift, mask) : mask) << 16 | STRIPED(k);
    }
    synchronize();
#pragma unroll 1
    for (uint bit = 0; mask >> bit != 0; bit += 4) split_tags(16 + bit, tile, counters, scratch);

    // While a tile is placed, `next` is less by where the digit starts in the tile.
    uint tags[RUN], places[RUN];
    EACH(k) {
      tags[k] = tile[STRIPED(k)];
      if (STRIPED(k) > 0 && tile[STRIPED(k) - 1] >> 16 != tags[k] >> 16) next[tags[k] >> 16] -= STRIPED(k);
    }
    synchronize();
    EACH(k) places[k] = next[tags[k] >> 16] + STRIPED(k);
    synchronize();
    EACH(k) {
      const bool is_last = STRIPED(k) + 1 == TILE || tile[STRIPED(k) + 1] >> 16 != tags[k] >> 16;
      if (is_last) next[tags[k] >> 16] = places[k] + 1;
    }
    synchronize();

    const uint words = sizeof(key) / sizeof(uint);
    for (uint k = 0; k < words; ++k) {
      move_words(rows, words, (global const uint*)keys + (size_t)first * words + k,
                 (global uint*)moved_keys + k, tags, places, tile);
    }
    EACH(k) tile[STRIPED(k)] = pass == 0 ? first + STRIPED(k) : indices[first + min(STRIPED(k), rows - 1)];
    synchronize();
    EACH(k) {
      if (STRIPED(k) < rows) moved_indices[places[k]] = tile[tags[k] & 0xffff];
    }
    synchronize();
  }
#endif
}

// Turns values of `bytes` bytes into unsigned keys in the same order. `infinity` holds the bits of a real
// type's infinity, and is 0 for whole numbers. Both zeros get one key, and every NaN the greatest.
GROUP_KERNEL void make_keys(uint size, uint chunk_size, uint bytes, key sign_bit, key infinity,
                            global const void* values, global key* keys) {
  const uint begin = GROUP * chunk_size, end = min(begin + chunk_size, size);
  for (uint row = begin + ITEM; row < end; row += GROUP_SIZE) {
    const key bits = bytes == 1   ? ((global const uchar*)values)[row]
                     : bytes == 2 ? ((global const ushort*)values)[row]
                                  : ((global const key*)values)[row];
    const key magnitude = bits & ~sign_bit;
    if (infinity == 0) {
      keys[row] = bits ^ sign_bit;
    } else {
      keys[row] = magnitude > infinity ? ~(key)0
                  : bits & sign_bit    ? sign_bit - magnitude
                                       : sign_bit + magnitude;
    }
  }
}
