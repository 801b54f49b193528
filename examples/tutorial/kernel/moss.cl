kernel void slow_down(PARTICLES, NEIGHBORS, global const packed_vector* velocity, global real* cover,
                      global packed_vector* acceleration, real drag, real spacing) {
  FOR_PARTICLES(i) {
    real sum = 0;
    FOR_NEIGHBORS(i, j, pair) { sum += pair.w; }
    cover[i] = sum * pown(spacing, DIMENSIONS);
    add_vector(acceleration, i, -drag * cover[i] * load_vector(velocity, i));
  }
}
