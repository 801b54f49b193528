// Arguments bind by name: a pointer to a field, `j_` and a field's name to the neighbours', and a plain value
// to a parameter. What is `const` is only read. `real` and `vector` follow the scene's precision and
// dimensions.
kernel void add_friction(PARTICLES, NEIGHBORS, global const packed_vector* velocity,
                         global const packed_vector* j_velocity, global const real* j_mass,
                         global const real* j_density, global packed_vector* acceleration,
                         global real* heating, real viscosity, real h) {
  FOR_PARTICLES(i) {
    const vector own_velocity = load_vector(velocity, i);
    vector force = 0;
    real power = 0;
    FOR_NEIGHBORS(i, j, pair) {
      const vector slip = own_velocity - load_vector(j_velocity, j);
      const real volume = j_mass[j] / j_density[j];
      const real friction = 2 * viscosity * volume * dot(pair.r, pair.grad_w) / (pair.r2 + h * h / 1000);
      force += friction * slip;
      power -= friction * dot(slip, slip) / 2;
    }
    // Other plugins share these rates, so add to them.
    add_vector(acceleration, i, force);
    heating[i] += power;
  }
}
