// Each device has one answer for NaN, and its macro names it.
// check: --global 1
// expect: proved
kernel void k(float x) {
  if (isnan(x)) __assert(ilogb(x) == FP_ILOGBNAN);
}
