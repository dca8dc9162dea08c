// What a waived read gives may be any number.
// check: --global 1 --buffer in=1 --buffer out=4 --allow uninitialized-read
// expect: out-of-bounds|unknown
kernel void k(global const int* in, global int* out) {
  int places[2];
  places[0] = 0;
  out[places[in[0] & 1]] = 1;
}
