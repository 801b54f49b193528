// The k best candidates that a query has met. They are ranked by distance and then by id, so the outcome does
// not depend on the order in which they come.

typedef struct {
  real distance;  // Squared.
  identifier id;
} Candidate;

Candidate no_candidate() { return (Candidate){INFINITY, -1}; }

bool precedes(Candidate a, Candidate b) {
#if REAL_BYTES == 4 && !NEGATIVE_DISTANCES
  // The bits of such floats are in the order of their values, so one comparison serves.
  return ((ulong)as_uint(a.distance) << 32 | (uint)a.id) < ((ulong)as_uint(b.distance) << 32 | (uint)b.id);
#else
  return (a.distance < b.distance) | ((a.distance == b.distance) & (a.id < b.id));
#endif
}

// For any k: a binary heap in global memory, with the worst on top. It starts full of stand-ins, so that
// there is always a worst to beat.
typedef struct {
  global real* distances;
  global identifier* ids;
  uint size;
} Heap;

Heap heap_in_row(global real* distances, global identifier* ids, size_t row, uint k) {
  return (Heap){distances + row * k, ids + row * k, k};
}

Candidate heap_at(Heap heap, uint slot) { return (Candidate){heap.distances[slot], heap.ids[slot]}; }

void heap_put(Heap heap, uint slot, Candidate candidate) {
  heap.distances[slot] = candidate.distance;
  heap.ids[slot] = candidate.id;
}

void heap_fill(Heap heap, Candidate stand_in) {
  for (uint slot = 0; slot < heap.size; ++slot) heap_put(heap, slot, stand_in);
}

// Drops the worst for `candidate`. Oclgrind cannot run the calls that remain unless this is inlined.
__attribute__((always_inline)) void heap_replace(Heap heap, Candidate candidate) {
  uint slot = 0;
  for (uint child = 1; child < heap.size; child = 2 * slot + 1) {
    child += precedes(heap_at(heap, child), heap_at(heap, min(child + 1, heap.size - 1)));
    const Candidate worse = heap_at(heap, child);
    if (!precedes(candidate, worse)) break;
    heap_put(heap, slot, worse);
    slot = child;
  }
  heap_put(heap, slot, candidate);
}

// Leaves the best first.
void heap_sort(Heap heap) {
  while (heap.size > 1) {
    const Candidate last = heap_at(heap, --heap.size);
    heap_put(heap, heap.size, heap_at(heap, 0));
    heap_replace(heap, last);
  }
}
