// The k nearest points of each query. They are kept in REGISTERS sorted slots, or if that is 0, in a heap in
// the query's own rows of the result.

#if REGISTERS
// The slots that k leaves over come first and hold what nothing precedes, so the worst is always in the last.
typedef struct {
  Candidate slots[REGISTERS];
} Best;

void clear_best(Best* best, Heap row) {
#pragma unroll
  for (uint slot = 0; slot < REGISTERS; ++slot) {
    best->slots[slot] = slot + row.size < REGISTERS ? (Candidate){0, 0} : no_candidate();
  }
}

Candidate worst_of(const Best* best, Heap row) { return best->slots[REGISTERS - 1]; }

void replace_worst(Best* best, Heap row, Candidate candidate) {
  bool is_open = true;
#pragma unroll
  for (int slot = REGISTERS - 1; slot > 0; --slot) {
    const Candidate before = best->slots[slot - 1];
    const bool moves = precedes(candidate, before);
    best->slots[slot].distance = moves     ? before.distance
                                 : is_open ? candidate.distance
                                           : best->slots[slot].distance;
    best->slots[slot].id = moves ? before.id : is_open ? candidate.id : best->slots[slot].id;
    is_open = moves;
  }
  if (is_open) best->slots[0] = candidate;
}

void store_best(const Best* best, Heap row) {
#pragma unroll
  for (uint slot = 0; slot < REGISTERS; ++slot) {
    const Candidate found = {sqrt(best->slots[slot].distance), best->slots[slot].id};
    if (slot + row.size >= REGISTERS) heap_put(row, slot + row.size - REGISTERS, found);
  }
}
#else
typedef char Best;
void clear_best(Best* best, Heap row) { heap_fill(row, no_candidate()); }
void replace_worst(Best* best, Heap row, Candidate candidate) { heap_replace(row, candidate); }
Candidate worst_of(const Best* best, Heap row) { return heap_at(row, 0); }

void store_best(const Best* best, Heap row) {
  heap_sort(row);
  for (uint slot = 0; slot < row.size; ++slot) row.distances[slot] = sqrt(row.distances[slot]);
}
#endif

__attribute__((always_inline)) void search_leaf(const Walk* walk, global const real4* points, int own_id,
                                                Heap row, Best* best, Candidate* worst) {
  const uint2 run = run_of(walk);
  for (uint hits = hits_in(walk, points, run, *worst); hits; hits &= hits - 1) {
    const Candidate candidate = candidate_at(&walk->query, points[run.x + lowest_bit(hits)]);
    if (precedes(candidate, *worst) & (candidate.id != own_id)) {
      replace_worst(best, row, candidate);
      *worst = worst_of(best, row);
    }
  }
}

kernel void find_nearest(WALK_PARAMETERS, uint k, uint has_own_ids, global const int* own_ids,
                         global int* ids, global real* distances) {
  if (get_global_id(0) >= count) return;
  const uint query = id_of(queries[get_global_id(0)]);
  const int own_id = has_own_ids ? own_ids[query] : -1;
  const Heap row = heap_in_row(distances, ids, query, k);
  Best best;
  clear_best(&best, row);
  Candidate worst = no_candidate();
  Walk walk = START_WALK();
  // The home leaf stands outside the loop, so that a GPU's work-items survey in step.
  search_leaf(&walk, points, own_id, row, &best, &worst);
  survey(&walk, worst);
  while (next_leaf(&walk, worst)) search_leaf(&walk, points, own_id, row, &best, &worst);
  store_best(&best, row);
}
