// The first work-item to claim a cell writes the output; work-item 0 leaves it vacant.
// check: --global 64 --local 16 --buffer owner=1 --buffer out=1 --arg owner=0
// expect: data-race

__kernel void claim(__global int* owner, __global int* out) {
  int me = get_global_id(0);
  if (atomic_cmpxchg(owner, 0, me) == 0) out[0] = me;
}
