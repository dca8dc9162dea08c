// Stores four elements for each three.
// check: --global 4 --buffer in=12 --buffer out=12
// expect: out-of-bounds|data-race

kernel void flip(global const float *in, global float *out) {
  size_t i = get_global_id(0);
  vstore4((float4)(vload3(i, in).zyx, 0), 0, out + 3 * i);
}
