// Random values of `number`, and draws by weights of `number`. REAL_BYTES is 0 for a whole number.

INLINE uint4 random_block(ulong seed, ulong stream, uint block) {
  return philox((uint4)(block, 0, as_uint2(stream)), as_uint2(seed));
}

// A real takes only as many bits as it holds exactly, so that none rounds up to 1.
GROUP_KERNEL void fill_uniform(uint size, uint chunk_size, ulong seed, ulong stream, global void* values) {
  const uint begin = GROUP * chunk_size, end = min(begin + chunk_size, size);
  for (uint block = begin + ITEM; block < end; block += GROUP_SIZE) {
    const uint4 bits = random_block(seed, stream, block);
#if REAL_BYTES == 4
    ((global float4*)values)[block] = convert_float4(bits >> 8) * 0x1p-24f;
#elif REAL_BYTES == 8
    ((global double2*)values)[block] = convert_double2(as_ulong2(bits) >> 11) * 0x1p-53;
#else
    ((global uint4*)values)[block] = bits;
#endif
  }
}

GROUP_KERNEL void count_tickets(uint size, uint chunk_size, int exponent, global const number* weights,
                                global ulong* tickets) {
  const uint begin = GROUP * chunk_size, end = min(begin + chunk_size, size);
  for (uint row = begin + ITEM; row < end; row += GROUP_SIZE) {
#if REAL_BYTES
    tickets[row] = (ulong)ldexp(weights[row], exponent);
#else
    tickets[row] = (ulong)weights[row] << max(exponent, 0) >> max(-exponent, 0);
#endif
  }
}

GROUP_KERNEL void draw_tickets(uint size, uint chunk_size, ulong seed, ulong stream, uint rows,
                               global const ulong* ticket_ends, global uint* indices) {
  const uint begin = GROUP * chunk_size, end = min(begin + chunk_size, size);
  for (uint draw = begin + ITEM; draw < end; draw += GROUP_SIZE) {
    const ulong ticket = mul_hi(as_ulong2(random_block(seed, stream, draw)).x, ticket_ends[rows - 1]);
    // The first row whose tickets end after this one.
    uint row = 0;
    for (uint left = rows; left > 1; left -= left / 2) {
      if (ticket_ends[row + left / 2 - 1] <= ticket) row += left / 2;
    }
    indices[draw] = row;
  }
}
