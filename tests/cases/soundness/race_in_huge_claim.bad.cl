// No method proves this result, but the race is found all the same.
// check: --global 1073741824 --local 256 --buffer out=1073741824 --ensure 'out[7] == 7'
// expect: data-race
kernel void k(global uint* out) {
  size_t i = get_global_id(0);
  out[i == 900000000 ? 5 : i] = i;
}
