// The inclusive prefix sum in one launch, by decoupled look-back (Merrill and Garland, 2016).
// A group draws its tile from *next, so it waits only for groups that have started. *next and each
// status start at 0.
#define NOTHING 0
#define HAS_OWN 1   // own[tile] is the sum of the tile.
#define HAS_UPTO 2  // upto[tile] is the sum of all up to its end.

uint sum_before(int tile, uint total, __global atomic_int* status, __global uint* own,
                __global uint* upto) {
  own[tile] = total;
  atomic_store_explicit(&status[tile], HAS_OWN, memory_order_release);
  uint sum = 0;
  for (int t = tile - 1; t >= 0; t--) {
    int state;
    do {
      state = atomic_load_explicit(&status[t], memory_order_acquire);
    } while (state == NOTHING);
    if (state == HAS_UPTO) {
      sum += upto[t];
      break;
    }
    sum += own[t];
  }
  upto[tile] = sum + total;
  atomic_store_explicit(&status[tile], HAS_UPTO, memory_order_release);
  return sum;
}

__kernel void lookback_scan(__global uint* data, int n, __local uint* run,
                            __global atomic_int* next, __global atomic_int* status,
                            __global uint* own, __global uint* upto) {
  __local int tile;
  __local uint before;
  const int me = get_local_id(0), width = get_local_size(0);
  if (me == 0) tile = atomic_fetch_add_explicit(next, 1, memory_order_relaxed);
  barrier(CLK_LOCAL_MEM_FENCE);
  const int i = tile * width + me;
  run[me] = i < n ? data[i] : 0;
  for (int gap = 1; gap < width; gap *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint left = me >= gap ? run[me - gap] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    run[me] += left;
  }
  if (me == width - 1) before = sum_before(tile, run[me], status, own, upto);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (i < n) data[i] = before + run[me];
}
