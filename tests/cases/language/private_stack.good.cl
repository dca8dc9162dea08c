// A private stack that the data fills is never pushed when full.
// check: --kernel k --global 2 --buffer in=12 --buffer out=2
// expect: proved

__kernel void k(__global const int *in, __global int *out) {
  int stack[4], top = 0;
  for (int i = 0; i < 6; i++) {
    int v = in[6 * get_global_id(0) + i];
    if (v > 0 && top < 4) stack[top++] = v;
    if (v < 0 && top > 0) top--;
  }
  out[get_global_id(0)] = top > 0 ? stack[top - 1] : 0;
}
