// Every query against every point. Differences are squared and summed axis by axis: the cheaper
// |q|² + |p|² - 2 q·p cancels for just the pairs that matter.
//
// A tile holds 16 rows, turned so that each axis is one vector; one more vector holds their offsets.

size_t tile_start(uint row, uint dimensions) { return (size_t)(row / 16) * 16 * (dimensions + 1); }

// Rows that only fill up the last tile have an infinite offset, so they are never chosen.
kernel void make_tiles(uint first, uint count, uint dimensions, global const real* rows, uint has_offsets,
                       global const real* offsets, global real* tiles) {
  const uint row = get_global_id(0);
  if (row / 16 * 16 >= count) return;
  global real* column = tiles + tile_start(row, dimensions) + row % 16;
  global const real* values = rows + (size_t)(first + min(row, count - 1)) * dimensions;
  for (uint axis = 0; axis < dimensions; ++axis) column[16 * axis] = values[axis];
  column[16 * dimensions] = row >= count ? INFINITY : has_offsets ? offsets[first + row] : 0;
}

real least_lane(real16 v) {
  const real4 four = min(min(v.lo.lo, v.lo.hi), min(v.hi.lo, v.hi.hi));
  return min(min(four.x, four.y), min(four.z, four.w));
}

// Offers a tile's points to a heap, and returns its new worst distance. A slice meets its points by rising
// index, so one that only ties with the worst has lost.
real offer_tile(Heap heap, real worst, real16 distances, uint first_id) {
  real lanes[16];
  vstore16(distances, 0, lanes);
  for (uint lane = 0; lane < 16; ++lane) {
    if (lanes[lane] >= worst) continue;
    heap_replace(heap, (Candidate){lanes[lane], first_id + lane});
    worst = heap.distances[0];
  }
  return worst;
}

// A work-item compares QUERIES queries with the tiles of one slice, all in registers. Each query has a heap
// in each slice, which lasts from one launch to the next.
kernel void compare_tiles(uint first_point, uint point_count, global const real16* point_tiles,
                          uint query_count, global const real* query_tiles, uint dimensions, uint k,
                          uint slices, global int* slice_ids, global real* slice_distances) {
  const uint items = (query_count + QUERIES - 1) / QUERIES;
  const uint slice = get_global_id(0) / items, first_query = get_global_id(0) % items * QUERIES;
  if (slice >= slices) return;
  global const real* queries = query_tiles + tile_start(first_query, dimensions) + first_query % 16;
  Heap heaps[QUERIES];
  real worst[QUERIES];
#pragma unroll
  for (uint q = 0; q < QUERIES; ++q) {
    heaps[q] = heap_in_row(slice_distances, slice_ids, (size_t)slice * query_count + first_query + q, k);
    const bool exists = first_query + q < query_count;
    if (exists && first_point == 0) heap_fill(heaps[q], no_candidate());
    worst[q] = exists ? heap_at(heaps[q], 0).distance : -INFINITY;
  }
  for (uint point = 16 * slice; point < point_count; point += 16 * slices) {
    global const real16* tile = point_tiles + tile_start(point, dimensions) / 16;
    real16 sums[QUERIES] = {(real16)(0)};
    for (size_t axis = 0; axis < dimensions; ++axis) {
#pragma unroll
      for (uint q = 0; q < QUERIES; ++q) {
        const real16 difference = tile[axis] - queries[16 * axis + q];
        sums[q] = fma(difference, difference, sums[q]);
      }
    }
#pragma unroll
    for (uint q = 0; q < QUERIES; ++q) {
      const real16 distances = sums[q] + tile[dimensions] + queries[16 * dimensions + q];
      if (least_lane(distances) < worst[q])
        worst[q] = offer_tile(heaps[q], worst[q], distances, first_point + point);
    }
  }
}

kernel void merge_slices(uint first, uint count, uint k, uint slices, global int* slice_ids,
                         global real* slice_distances, global int* ids, global real* distances) {
  const uint query = get_global_id(0);
  if (query >= count) return;
  const Heap best = heap_in_row(distances, ids, first + query, k);
  heap_fill(best, no_candidate());
  for (size_t slice = 0; slice < slices; ++slice) {
    const Heap part = heap_in_row(slice_distances, slice_ids, slice * count + query, k);
    for (uint slot = 0; slot < k; ++slot) {
      if (precedes(heap_at(part, slot), heap_at(best, 0))) heap_replace(best, heap_at(part, slot));
    }
  }
  heap_sort(best);
}
