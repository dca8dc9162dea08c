// A float maximum by compare-and-swap, which gives up once the cell is large enough.
// check: --kernel largest --global 256 --local 2 --buffer in=256 --buffer best=2 --against largest_ref
// expect: proved

__kernel void largest(__global const float* in, __global float* best) {
  float mine = in[get_global_id(0)];
  volatile __global int* cell = (volatile __global int*)best;
  int seen = atomic_or(cell, 0);
  while (as_float(seen) < mine) {
    int old = atomic_cmpxchg(cell, seen, as_int(mine));
    if (old == seen) break;
    seen = old;
  }
}

void largest_ref(__global const float* in, __global float* best) {
  for (int i = 0; i < 256; i++)
    if (in[i] > *best) *best = in[i];
}
