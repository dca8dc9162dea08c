// A cell is read through one restrict pointer and written through another.
// check: --global 4 --buffer a=4 --arg b=a
// expect: undefined-behavior
kernel void k(global int* restrict a, global const int* restrict b) {
  a[get_global_id(0)] = b[get_global_id(0)] / 2;
}
