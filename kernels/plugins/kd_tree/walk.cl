// One query's way through the tree. It starts at the query's home and works outwards, so its bound is tight
// from the first leaf on. It needs no stack: a bit a level records whether the sibling is still to be seen.

// What every search kernel takes. Work-item i serves the query `first + order[i]`.
#define WALK_PARAMETERS                                                                                     \
  uint first, uint count, global const real *queries, uint dimensions, global const uint *order,           \
      uint home_level, global const uint *homes, uint size, uint depth, global const real4 *points,        \
      global const Box *boxes, real4 period

#define START_WALK()                                                                                        \
  start_walk(load_row(queries, dimensions, first + order[get_global_id(0)]), period.xyz, home_level,       \
             homes[get_global_id(0)], size, depth, boxes)

typedef struct {
  Query query;
  uint size, depth;
  global const Box* boxes;
  uint node;     // 0 once the walk is over.
  uint pending;  // Bit b is set if the sibling of `node >> b` is still to be seen.
} Walk;

Walk start_walk(real3 position, real3 period, uint home_level, uint home, uint size, uint depth,
                global const Box* boxes) {
  const uint homes = 1u << home_level;
  const Query query = {position, period, period > 0 ? 1 / period : (real3)(0)};
  return (Walk){query, size, depth, boxes, homes + home, homes - 1};
}

bool is_at_leaf(const Walk* walk) { return walk->node >> walk->depth; }

// The first of the node's points, and one past the last.
uint2 run_of(const Walk* walk) {
  const uint level = 31 - clz(walk->node), rank = walk->node - (1u << level);
  return (uint2)(run_start(walk->size, level, rank), run_start(walk->size, level, rank + 1));
}

void enter_child(Walk* walk, bool right, bool see_sibling) {
  walk->node = 2 * walk->node + right;
  walk->pending = 2 * walk->pending + see_sibling;
}

// Goes on to the deepest sibling that is still to be seen.
void leave_node(Walk* walk) {
  const uint levels = popcount(~walk->pending & (walk->pending - 1));
  walk->node = walk->pending ? (walk->node >> levels) ^ 1 : 0;
  walk->pending = (walk->pending >> levels) ^ 1;
}

// Finds the next leaf that could hold a point that precedes `bound`. Leaves are left to the caller so that
// the work-items of a GPU, whose ways differ, meet again to search them.
bool next_leaf(Walk* walk, Candidate bound, uint2* run) {
  for (; walk->node; leave_node(walk)) {
    bool is_promising = precedes(best_possible(&walk->query, walk->boxes[walk->node]), bound);
    while (is_promising && !is_at_leaf(walk)) {
      const Candidate left = best_possible(&walk->query, walk->boxes[2 * walk->node]);
      const Candidate right = best_possible(&walk->query, walk->boxes[2 * walk->node + 1]);
      is_promising = precedes(left, bound) | precedes(right, bound);
      enter_child(walk, precedes(right, left), precedes(left, bound) & precedes(right, bound));
    }
    if (is_promising) {
      *run = run_of(walk);
      leave_node(walk);
      return true;
    }
  }
  return false;
}
