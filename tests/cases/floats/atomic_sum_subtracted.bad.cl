// The total ends below zero, so its root is NaN.
// check: --global 4 --local 2 --buffer x=4 --buffer total=1 --arg x=10..20 --arg total=3 --buffer y=1 --ensure 'isfinite(sqrt(total[0]))'
// expect: wrong-result
__kernel void k(__global const float* x, volatile __global float* total, __global float* y) {
  volatile __local float s;
  if (get_local_id(0) == 0) s = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  int old, seen = atomic_add((volatile __local int*)&s, 0);
  do {
    old = seen;
    seen =
        atomic_cmpxchg((volatile __local int*)&s, old, as_int(as_float(old) + x[get_global_id(0)]));
  } while (seen != old);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 0) {
    float v = s;
    seen = atomic_add((volatile __global int*)total, 0);
    do {
      old = seen;
      seen = atomic_cmpxchg((volatile __global int*)total, old, as_int(as_float(old) - v));
    } while (seen != old);
  }
}
