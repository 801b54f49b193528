// Squared distances from a query to points and boxes. A box takes the same rounded steps as a point, and each
// step is monotonic, so its bounds hold to the last bit and no tolerance is needed. The explicit `fma` gives
// the same bits on every device.

typedef struct {
  real3 position;
  real3 period;
  real3 inverse_period;  // 0 where the period is.
} Query;

real squared_length(real3 v) { return fma(v.z, v.z, fma(v.y, v.y, v.x * v.x)); }

// How many whole periods lie between a separation and its nearest image.
real3 periods_in(const Query* query, real3 separation) {
  return PERIODIC ? rint(separation * query->inverse_period) : (real3)(0);
}

real3 nearest_image(const Query* query, real3 separation) {
  return PERIODIC ? fma(-periods_in(query, separation), query->period, separation) : separation;
}

Candidate candidate_at(const Query* query, real4 point) {
  return (Candidate){squared_length(nearest_image(query, query->position - point.xyz)), id_of(point)};
}

// No point in the box precedes this. The id lets a search pass over any number of coincident points.
Candidate best_possible(const Query* query, Box box) {
  const real3 least = query->position - box.high.xyz, most = query->position - box.low.xyz;
  const real3 above = nearest_image(query, least), below = -nearest_image(query, most);
  real3 gap = max(above, below);
  if (PERIODIC) {
    // Where the box's ends have different nearest images, it lies on both sides of the query.
    const real3 turns = periods_in(query, most) - periods_in(query, least);
    gap = turns == 0 ? gap : turns == 1 ? min(above, below) : (real3)(0);
  }
  return (Candidate){squared_length(max(gap, (real3)(0))), id_of(box.low)};
}

// No point in the box is farther than this.
real worst_possible(const Query* query, Box box) {
  const real3 least = query->position - box.high.xyz, most = query->position - box.low.xyz;
  if (PERIODIC && any(periods_in(query, most) != periods_in(query, least))) return INFINITY;
  return squared_length(max(-nearest_image(query, least), nearest_image(query, most)));
}
