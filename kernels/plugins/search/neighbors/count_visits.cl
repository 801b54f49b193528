// Adds the length of their lists to the visits of some particles. It follows walk.cl.
kernel void count_visits(uint count, global const uint* particles, NEIGHBOR_PARAMETERS(list),
                         global uint* visits) {
  const uint k = get_global_id(0);
  if (k >= count) return;
  uint sum = visits[k];
  for (uint at = FIRST_WORD(list_starts, particles[k] / LANES); list_words[at].y != 0;
       at += WORD_STRIDE(list_starts))
    sum += popcount(list_words[at].y);
  visits[k] = sum;
}
