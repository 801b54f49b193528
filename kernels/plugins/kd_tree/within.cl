// All points within a radius: they are counted, and once the counts are summed into offsets, listed.

// A node that lies wholly inside counts at once, so that even a hopeless total is soon known.
kernel void count_within(WALK_PARAMETERS, real squared_radius, global uint* counts) {
  if (get_global_id(0) >= count) return;
  uint found = 0;
  for (Walk walk = START_WALK(); walk.node;) {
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
    leave_node(&walk);
  }
  counts[first + order[get_global_id(0)]] = found;
}

// How often the offsets pass 2^32.
kernel void count_wraps(uint count, global const uint* offsets, global uint* wraps) {
  const uint query = get_global_id(0);
  if (query < count && offsets[query + 1] < offsets[query]) atomic_inc(wraps);
}

// `distances` is room to sort the lists of this batch.
kernel void list_within(WALK_PARAMETERS, real squared_radius, global const uint* offsets, global uint* ids,
                        global real* distances) {
  if (get_global_id(0) >= count) return;
  const uint query = first + order[get_global_id(0)], offset = offsets[query];
  const Heap row = {distances + (offset - offsets[first]), ids + offset, offsets[query + 1] - offset};
  // No id is below 0, so only what is strictly nearer precedes this.
  const Candidate rim = {squared_radius, 0};
  heap_fill(row, rim);
  Walk walk = START_WALK();
  for (uint2 run; next_leaf(&walk, rim, &run);) {
    for (uint index = run.x; index < run.y; ++index) {
      const Candidate candidate = candidate_at(&walk.query, points[index]);
      if (precedes(candidate, rim)) heap_replace(row, candidate);
    }
  }
  heap_sort(row);
}
