// Two groups of four million store the same value.
// check: --global 1073741824 --local 256 --buffer out=1073741824
// expect: proved+benign-race
kernel void k(global int* out) {
  size_t i = get_global_id(0);
  out[i == 900000000 ? 5 : i] = 7;
}
