// Restrict pointers may share a buffer if they keep to their own parts of it.
// check: --global 4 --buffer a=8 --arg b=a
// expect: proved
kernel void k(global int* restrict a, global const int* restrict b) {
  a[get_global_id(0)] = b[4 + get_global_id(0)];
}
