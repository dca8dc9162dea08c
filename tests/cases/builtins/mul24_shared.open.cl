// A factor from local memory may not fit in 24 bits, and then the product is any value.
// check: --global 1 --buffer in=1
// expect: unknown

kernel void k(global const uint *in) {
  local uint cell[1];
  cell[0] = in[0];
  __assert(mul24(cell[0], 2u) == cell[0] * 2);
}
