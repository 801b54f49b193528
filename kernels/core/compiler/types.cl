// The types that a kernel plugin sees. Macros from the host: real, vector and DIMENSIONS.

// A vector as a field stores it. `float3` would take the room of four.
typedef struct packed_vector {
  real x, y;
#if DIMENSIONS == 3
  real z;
#endif
} packed_vector;

typedef struct matrix {
  real at[DIMENSIONS][DIMENSIONS];
} matrix;

// A particle and one of its neighbours, under the names that terms use.
typedef struct Pair {
  vector r;
  real r2, distance;
#ifdef SPHAGNUM_HAS_KERNEL
  real w;
  vector grad_w;
#endif
  bool is_fluid;
} Pair;

static inline vector make_vector(real x, real y, real z) {
#if DIMENSIONS == 3
  return (vector)(x, y, z);
#else
  return (vector)(x, y);
#endif
}

static inline vector load_vector(global const packed_vector* field, size_t index) {
  global const real* parts = (global const real*)(field + index);
  return make_vector(parts[0], parts[1], parts[DIMENSIONS - 1]);
}

static inline void store_vector(global packed_vector* field, size_t index, vector value) {
  field[index].x = value.x;
  field[index].y = value.y;
#if DIMENSIONS == 3
  field[index].z = value.z;
#endif
}

static inline void add_vector(global packed_vector* field, size_t index, vector value) {
  store_vector(field, index, load_vector(field, index) + value);
}
