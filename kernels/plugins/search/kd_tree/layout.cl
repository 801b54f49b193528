// The tree is complete, so it needs no pointers. Node 1 is the root, node n has the children 2n and 2n + 1,
// and the nodes of a level share the points in equal runs. Each node is halved across its widest axis.
//
//   points[i]  x, y, z (0 in 2-D), and the bits of the id
//   boxes[n]   the tight bounds of the node's points; `low` also carries their lowest id
//   planes[n]  the coordinate and the axis that part the node's children

typedef struct {
  real4 low;
  real4 high;
} Box;

#if REAL_BYTES == 4
int id_of(real4 point) { return as_int(point.w); }
real4 with_id(real3 position, int id) { return (real4)(position, as_float(id)); }
#else
int id_of(real4 point) { return (int)as_long(point.w); }
real4 with_id(real3 position, int id) { return (real4)(position, as_double((long)id)); }
#endif

// The first point of the level's node number `rank`, counted from the left.
uint run_start(uint size, uint level, uint rank) { return (ulong)rank * size >> level; }

real3 load_row(global const real* rows, uint dimensions, size_t row) {
  rows += row * dimensions;
  return (real3)(rows[0], rows[1], dimensions == 3 ? rows[2] : 0);
}

real along(real3 vector, uint axis) { return axis == 0 ? vector.x : axis == 1 ? vector.y : vector.z; }

uint greatest_axis(real3 vector) {
  return vector.x >= vector.y && vector.x >= vector.z ? 0 : vector.y >= vector.z ? 1 : 2;
}

// The bounds of a run of points. The fourth components mean nothing.
Box bounds_of(global const real4* points, uint begin, uint end) {
  Box box = {(real4)(INFINITY), (real4)(-INFINITY)};
  for (uint index = begin; index < end; ++index) {
    box.low = points[index] < box.low ? points[index] : box.low;
    box.high = points[index] > box.high ? points[index] : box.high;
  }
  return box;
}
