// A scan in lock step, whose work-items go round a different number of times.
// check: --kernel scan --global 8,4 --local 8,2 --lock-step 8 --buffer in=32 --buffer out=32 --against scan_ref
// expect: proved
__kernel void scan(__global const int *in, __global int *out) {
  volatile __local int row[2][8];
  uint x = get_local_id(0), y = get_local_id(1), i = 8 * get_global_id(1) + x;
  row[y][x] = in[i];
  for (uint gap = 1; gap <= x; gap *= 2) row[y][x] += row[y][x - gap];
  out[i] = row[y][x];
}
void scan_ref(__global const int *in, __global int *out) {
  for (int i = 0; i < 32; i++) out[i] = in[i] + (i % 8 == 0 ? 0 : out[i - 1]);
}
