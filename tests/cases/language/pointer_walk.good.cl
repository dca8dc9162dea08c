// A pointer walks a row up to its end.
// check: --kernel k --global 4 --buffer m=12 --buffer out=4
// expect: proved

__kernel void k(__global const uint *m, __global uint *out) {
  __global const uint *row = m + 3 * get_global_id(0), *end = row + 3, *best = row;
  for (__global const uint *p = row; p < end; ++p)
    if (*p > *best) best = p;
  out[get_global_id(0)] = best - row;
}
