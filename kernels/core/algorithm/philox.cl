// Philox4x32-10, from Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as 1, 2, 3" (2011):
// 128 random bits for each counter and key.
static inline uint4 philox(uint4 counter, uint2 key) {
#pragma unroll
  for (int k = 0; k < 10; ++k) {
    const ulong first = (ulong)0xD2511F53 * counter.x, second = (ulong)0xCD9E8D57 * counter.z;
    counter = (uint4)((uint)(second >> 32) ^ counter.y ^ key.x, (uint)second,
                      (uint)(first >> 32) ^ counter.w ^ key.y, (uint)first);
    key += (uint2)(0x9E3779B9, 0xBB67AE85);
  }
  return counter;
}
