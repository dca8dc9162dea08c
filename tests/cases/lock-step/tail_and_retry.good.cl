// A warp sums its values, and its first work-item adds that to the total in a retry loop.
// check: --kernel total --global 32 --local 16 --lock-step 8 --buffer in=32 --buffer sum=1 --against total_ref
// expect: proved
__kernel void total(__global const float *in, __global float *sum) {
  volatile __local float part[16];
  uint me = get_local_id(0);
  part[me] = in[get_global_id(0)];
  for (uint gap = 4; gap > 0; gap /= 2)
    if (me % 8 < gap) part[me] += part[me + gap];
  if (me % 8 != 0) return;
  const float mine = part[me];
  volatile __global int *cell = (volatile __global int *)sum;
  int seen = atomic_or(cell, 0), expected;
  do {
    expected = seen;
    seen = atomic_cmpxchg(cell, expected, as_int(as_float(expected) + mine));
  } while (seen != expected);
}
void total_ref(__global const float *in, __global float *sum) {
  for (int i = 0; i < 32; i++) sum[0] += in[i];
}
