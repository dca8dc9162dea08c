// Outside 24 bits, the result of mul24 is the device's own.
// check: --global 1 --buffer out=1 --arg row=0..8388608
// expect: unknown

kernel void scale(global int *out, int row) {
  out[0] = mul24(row, 3);
  __assert(out[0] == row * 3);
}
