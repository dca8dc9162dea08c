// vload3 and vstore3 touch three elements.
// check: --global 4 --buffer in=12 --buffer out=12
// expect: proved

kernel void flip(global const float *in, global float *out) {
  size_t i = get_global_id(0);
  vstore3(vload3(i, in).zyx, i, out);
}
