// mul24 is a product while its operands fit in 24 bits.
// check: --global 1 --buffer out=1 --arg row=0..8388607
// expect: proved

kernel void scale(global int *out, int row) {
  out[0] = mul24(row, 3);
  __assert(out[0] == row * 3);
}
