// The first look is only a guess, so negative values are never tried.
// check: --kernel largest --global 2 --local 2 --buffer in=2 --buffer best=2 --against largest_ref
// expect: wrong-result

__kernel void largest(__global const int* in, __global int* best) {
  int mine = in[get_global_id(0)];
  volatile __global int* cell = (volatile __global int*)best;
  int seen = 0;
  while (seen < mine) {
    int old = atomic_cmpxchg(cell, seen, mine);
    if (old == seen) break;
    seen = old;
  }
}

void largest_ref(__global const int* in, __global int* best) {
  for (int i = 0; i < 2; i++)
    if (in[i] > *best) *best = in[i];
}
