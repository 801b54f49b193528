// All points within a radius: they are counted, and once the counts are summed into offsets, listed.

// No id is below 0, so only what is strictly nearer precedes this.
Candidate rim(real squared_radius) { return (Candidate){squared_radius, 0}; }

// A node that lies wholly inside counts at once, so that even a hopeless total is soon known.
kernel void count_within(WALK_PARAMETERS, real squared_radius, global uint* counts) {
  if (get_global_id(0) >= count) return;
  Walk walk = START_WALK();
  survey(&walk, rim(squared_radius));
  uint found = 0;
  while (true) {
    const Box box = boxes[walk.node];
    if (best_possible(&walk.query, box).distance < squared_radius) {
      const uint2 run = run_of(&walk);
      if (worst_possible(&walk.query, box) < squared_radius) {
        found += run.y - run.x;
      } else if (is_at_leaf(&walk)) {
        for (uint index = run.x; index < run.y; ++index) {
          found += candidate_at(&walk.query, points[index]).distance < squared_radius;
        }
      } else {
        enter_child(&walk, false, true);
        continue;
      }
    }
    if (!next_node(&walk)) break;
  }
  counts[id_of(queries[get_global_id(0)])] = found;
}

// `distances` is room to sort the lists of this batch, which begin at `first_offset`.
kernel void list_within(WALK_PARAMETERS, real squared_radius, global const uint* offsets, uint first_offset,
                        global uint* ids, global real* distances) {
  if (get_global_id(0) >= count) return;
  const uint query = id_of(queries[get_global_id(0)]), offset = offsets[query];
  const Heap row = {distances + (offset - first_offset), ids + offset, offsets[query + 1] - offset};
  const Candidate bound = rim(squared_radius);
  heap_fill(row, bound);
  Walk walk = START_WALK();
  survey(&walk, bound);
  do {
    const uint2 run = run_of(&walk);
    for (uint hits = hits_in(&walk, points, run, bound); hits; hits &= hits - 1) {
      const Candidate candidate = candidate_at(&walk.query, points[run.x + lowest_bit(hits)]);
      if (precedes(candidate, bound)) heap_replace(row, candidate);
    }
  } while (next_leaf(&walk, bound));
  heap_sort(row);
}
