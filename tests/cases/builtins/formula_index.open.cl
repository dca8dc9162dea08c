// The length is 5 by its formula, and a device may give a little less.
// check: --global 1 --buffer out=1
// expect: unknown

kernel void k(global int *out) {
  float2 p = (float2)(3 + get_global_id(0), 4);
  out[(int)length(p) - 5] = 1;
}
