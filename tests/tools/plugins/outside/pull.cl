kernel void pull(PARTICLES, global const packed_vector* position, global packed_vector* drift,
                 vector origin) {
  FOR_PARTICLES(i) add_vector(drift, i, -(load_vector(position, i) + origin));
}
