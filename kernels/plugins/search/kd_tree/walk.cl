// One query's way through the tree. It starts at the query's home and works outwards, so its bound is tight
// from the first leaf on. It needs no stack: a bit a level records whether the sibling is still to be seen.

// What every search kernel takes: a batch of packed queries with their homes, and the tree.
#define WALK_PARAMETERS                                                                     \
  uint count, global const real4 *queries, global const uint *homes, uint size, uint depth, \
      global const real4 *points, global const Box *boxes, real4 period

typedef struct {
  Query query;
  uint size, depth;
  global const Box* boxes;
  uint node;
  uint pending;  // Bit b is set if the sibling of `node >> b` is still to be seen.
} Walk;

Walk start_walk(WALK_PARAMETERS) {
  const Query query = {queries[get_global_id(0)].xyz, period.xyz,
                       period.xyz > 0 ? 1 / period.xyz : (real3)(0)};
  return (Walk){query, size, depth, boxes, (1u << depth) + homes[get_global_id(0)], 0};
}

#define START_WALK() start_walk(count, queries, homes, size, depth, points, boxes, period)

Candidate best_in(const Walk* walk, uint node) { return best_possible(&walk->query, walk->boxes[node]); }

// At home, notes the siblings on the way to the root that could hold a point that precedes `bound`. Few do,
// and trying them all in one even loop spares a GPU's work-items from waiting on each other's climbs.
void survey(Walk* walk, Candidate bound) {
  for (uint up = 0; up < walk->depth; ++up) {
    walk->pending |= precedes(best_in(walk, (walk->node >> up) ^ 1), bound) << up;
  }
}

uint lowest_bit(uint bits) { return 31 - clz(bits & -bits); }

bool is_at_leaf(const Walk* walk) { return walk->node >> walk->depth; }

// The first of the node's points, and one past the last.
uint2 run_of(const Walk* walk) {
  const uint level = 31 - clz(walk->node), rank = walk->node - (1u << level);
  return (uint2)(run_start(walk->size, level, rank), run_start(walk->size, level, rank + 1));
}

// A bit for each point of a leaf that is no farther than `bound`. Sifting them first keeps branches out of
// the longer loop.
uint hits_in(const Walk* walk, global const real4* points, uint2 run, Candidate bound) {
  uint hits = 0;
  for (uint index = run.y; index > run.x; --index) {
    hits = 2 * hits + (candidate_at(&walk->query, points[index - 1]).distance <= bound.distance);
  }
  return hits;
}

void enter_child(Walk* walk, bool right, bool see_sibling) {
  walk->node = 2 * walk->node + right;
  walk->pending = 2 * walk->pending + see_sibling;
}

// Goes on to the deepest sibling that is still to be seen, if there is one.
bool next_node(Walk* walk) {
  if (walk->pending == 0) return false;
  const uint up = lowest_bit(walk->pending);
  walk->node = (walk->node >> up) ^ 1;
  walk->pending = (walk->pending >> up) ^ 1;
  return true;
}

// Goes on to the next leaf that could hold a point that precedes `bound`. Leaves are left to the caller so
// that the work-items of a GPU, whose ways differ, meet again to search them. PoCL would not inline this
// unasked.
__attribute__((always_inline)) bool next_leaf(Walk* walk, Candidate bound) {
  while (next_node(walk)) {
    bool is_promising = precedes(best_in(walk, walk->node), bound);
    while (is_promising && !is_at_leaf(walk)) {
      const Candidate left = best_in(walk, 2 * walk->node), right = best_in(walk, 2 * walk->node + 1);
      is_promising = precedes(left, bound) | precedes(right, bound);
      enter_child(walk, precedes(right, left), precedes(left, bound) & precedes(right, bound));
    }
    if (is_promising) return true;
  }
  return false;
}
