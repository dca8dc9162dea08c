// A variable of the loop body is expected to keep its value from the last iteration.
// check: --kernel k --global 2 --buffer out=6
// expect: uninitialized-read

__kernel void k(__global int *out) {
  for (int i = 0; i < 3; i++) {
    int step;
    if (i == 0) step = 5;
    out[3 * get_global_id(0) + i] = step;
  }
}
