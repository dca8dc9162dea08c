// Two groups of four million store different values, which are equal on zeros.
// check: --global 1073741824 --local 256 --buffer in=1073741824 --buffer out=1073741824
// expect: data-race
kernel void k(global const int* in, global int* out) {
  size_t i = get_global_id(0);
  out[i == 900000000 ? 5 : i] = in[i];
}
