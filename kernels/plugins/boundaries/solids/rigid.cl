// What the kernels for solids share. All is 3-D: a 2-D body is one that is locked in its plane. Vectors have
// a fourth component, which is zero unless it is named.
// The structs Frame, Body and Sum are defined in plugins/boundaries/solids/shared_structs.cpp.

bool is_light(const Body* body) { return body->inertia[0].w > 0; }

// One work-group's part of a load.
typedef struct {
  real4 force, torque;
} Load;

#define WITH_W(vector, w) ((real4)((vector).xyz, w))
#define SPATIAL(vector) WITH_W(vector, 0)

real4 load_point(global const real* values, size_t index) {
  values += index * DIMENSIONS;
  return (real4)(values[0], values[1], DIMENSIONS == 3 ? values[DIMENSIONS - 1] : 0, 0);
}

real4 product(const real4* matrix, real4 vector) {
  return (real4)(dot(matrix[0], vector), dot(matrix[1], vector), dot(matrix[2], vector), 0);
}

real4 transposed_product(const real4* matrix, real4 vector) {
  return matrix[0] * vector.x + matrix[1] * vector.y + matrix[2] * vector.z;
}

real4 nearest_image(real4 separation, real4 period) {
  return period > 0 ? separation - period * rint(separation / period) : separation;
}

real4 wrapped(real4 point, real4 low, real4 period) {
  return period > 0 ? point - period * floor((point - low) / period) : point;
}

real4 times_inertia(const Body* body, const Frame* frame, real4 spin) {
  return product(frame->rotation, product(body->inertia, transposed_product(frame->rotation, spin)));
}

// The angular acceleration that a torque gives, about the axes that are free.
real4 over_inertia(const Body* body, const Frame* frame, real4 torque) {
  const real4 free = SPATIAL(body->turns),
              axes[3] = {(real4)(1, 0, 0, 0), (real4)(0, 1, 0, 0), (real4)(0, 0, 1, 0)};
  // In units of the trace, since the determinant of a small body's tensor is below the range of a float.
  const real scale = 1 / (body->inertia[0].x + body->inertia[1].y + body->inertia[2].z);
  real4 rows[3];
  for (int k = 0; k < 3; ++k)
    rows[k] = dot(free, axes[k]) > 0 ? scale * free * times_inertia(body, frame, axes[k]) : axes[k];
  const real4 adjugate[3] = {cross(rows[1], rows[2]), cross(rows[2], rows[0]), cross(rows[0], rows[1])};
  return product(adjugate, scale * free * torque) / dot(rows[0], adjugate[0]);
}

// Adds up all work-items' loads in a fixed order, for the first of them. The torques' w is a maximum.
Load sum_over_group(Load load, local Load* shared) {
  const uint self = get_local_id(0);
  shared[self] = load;
  for (uint half_size = GROUP_SIZE / 2; half_size > 0; half_size /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (self < half_size) {
      const Load other = shared[self + half_size];
      load.force += other.force;
      load.torque = WITH_W(load.torque + other.torque, fmax(load.torque.w, other.torque.w));
      shared[self] = load;
    }
  }
  return load;
}
