// How often the offsets pass 2^32.
kernel void count_wraps(uint count, global const uint* offsets, global uint* wraps) {
  const uint query = get_global_id(0);
  if (query < count && offsets[query + 1] < offsets[query]) atomic_inc(wraps);
}
