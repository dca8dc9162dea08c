// A reduction needs the lanes that have data, and not those that happen to be active.
// It asks for the active ones.
// check: --grid 1 --block 4 --buffer v=3 --buffer out=1 --kernel total --against total_ref
// expect: wrong-result
__global__ void total(const unsigned* v, unsigned* out) {
  const unsigned inside = __ballot_sync(~0u, threadIdx.x < 3);
  if (threadIdx.x >= 3) return;
  const unsigned sum = __reduce_add_sync(__activemask(), v[threadIdx.x]);
  if (threadIdx.x == 0) *out = sum;
}

void total_ref(const unsigned* v, unsigned* out) { *out = v[0] + v[1] + v[2]; }
