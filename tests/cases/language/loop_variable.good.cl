// A variable of the loop body is set in every iteration.
// check: --kernel k --global 2 --buffer out=6
// expect: proved

__kernel void k(__global int *out) {
  for (int i = 0; i < 3; i++) {
    int step;
    if (i == 0) step = 5;
    else step = 1;
    out[3 * get_global_id(0) + i] = step;
  }
}
