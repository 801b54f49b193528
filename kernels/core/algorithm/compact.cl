// Lists the rows whose `flag` is not zero.

// The flags that one work-item takes at a time.
#define RUN 8

GROUP_KERNEL void PACKED(count_flags,
                         (uint size, uint chunk_size, global const flag* flags, global uint* counts)) {
  UNPACK(count_flags);
  local uint scratch[SCRATCH_SIZE];
  const uint begin = GROUP * chunk_size, end = min(begin + chunk_size, size);
  uint count = 0, total;
  for (uint row = begin + ITEM; row < end; row += GROUP_SIZE) count += flags[row] != 0;
  group_scan(count, scratch, &total);
  if (ITEM == 0) counts[GROUP] = total;
}

GROUP_KERNEL void PACKED(list_flags, (uint size, uint chunk_size, global const flag* restrict flags,
                                      global const uint* restrict counts, global uint* restrict indices)) {
  UNPACK(list_flags);
  local uint scratch[SCRATCH_SIZE];
  const uint begin = GROUP * chunk_size, end = min(begin + chunk_size, size);
  uint count = 0, listed;
  for (uint chunk = ITEM; chunk < GROUP; chunk += GROUP_SIZE) count += counts[chunk];
  group_scan(count, scratch, &listed);
#if GROUP_SIZE == 1
  // A row is always written, and kept only if it is flagged: there is no branch to mispredict.
  const uint stop = listed + counts[GROUP];
  for (uint row = begin; listed < stop; ++row) {
    indices[listed] = row;
    listed += flags[row] != 0;
  }
#else
  for (uint tile = begin; tile < end; tile += RUN * GROUP_SIZE) {
    const uint first = tile + ITEM * RUN;
    uint mask = 0, total;
    for (uint k = 0; k < RUN; ++k) mask |= (uint)(first + k < end && flags[first + k] != 0) << k;
    uint place = listed + group_scan(popcount(mask), scratch, &total);
    for (uint k = 0; k < RUN; ++k) {
      if (mask >> k & 1) indices[place++] = first + k;
    }
    listed += total;
  }
#endif
}
