// In any order, 257 summands are off by at most 256 roundings.
// check: --global 256 --local 64 --buffer x=256 --arg x=0..1 --buffer total=1 --arg total=0 --against ref --atol 1e-30 --rtol 1.6e-5
// expect: proved

__kernel void k(__global const float* x, volatile __global float* total) {
  int old, seen = atomic_add((volatile __global int*)total, 0);
  do {
    old = seen;
    seen = atomic_cmpxchg((volatile __global int*)total, old,
                          as_int(as_float(old) + x[get_global_id(0)]));
  } while (seen != old);
}
void ref(__global const float* x, __global float* total) {
  for (int i = 0; i < 256; i++) *total += x[i];
}
