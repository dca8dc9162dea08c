// The equations are alike, but the assumption that makes them true leaves out one cell.
// check: --kernel half_of --global 32 --buffer in=32 --buffer out=32 --against half_ref
// expect: wrong-result

__kernel void half_of(__global const int* in, __global int* out) {
  int i = get_global_id(0);
  if (i != 20) __assume(in[i] >= 0);
  out[i] = in[i] >> 1;
}

void half_ref(__global const int* in, __global int* out) {
  for (int i = 0; i < 32; i++) out[i] = in[i] / 2;
}
