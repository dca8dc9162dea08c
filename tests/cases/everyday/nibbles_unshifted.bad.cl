// check: --kernel weigh --global 1 --local 1 --buffer packed=8 --buffer x=32 --buffer out=1 --against weigh_ref
// expect: wrong-result
// A dot product with 32 4-bit weights that leaves each nibble in place and scales the other factor by too little.
__kernel void weigh(__global const ushort *packed, __global const float *x, __global float *out) {
  float s = 0;
  for (int i = 0; i < 8; i++)
    for (int n = 0; n < 4; n++) s += (packed[i] & (15 << 4 * n)) * (x[4 * i + n] / (1 << 3 * n));
  out[0] = s;
}
void weigh_ref(__global const ushort *packed, __global const float *x, __global float *out) {
  float s = 0;
  for (int j = 0; j < 32; j++) s += (packed[j / 4] >> 4 * (j % 4) & 15) * x[j];
  out[0] = s;
}
