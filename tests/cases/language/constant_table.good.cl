// A stencil takes its offsets from a table of structs and stays inside the image.
// check: --kernel k --global 2,2 --offset 1,1 --buffer in=4 --buffer out=16
// expect: proved

__constant struct {
  char2 step;
  float weight;
} kTaps[] = {{(char2)(0, -1), 0.25f}, {(char2)(-1, 0), 0.25f}, {(char2)(1, 0), 0.25f}, {(char2)(0, 1), 0.25f}};

__kernel void k(__global const float (*in)[4], __global float *out) {
  int x = get_global_id(0), y = get_global_id(1);
  float sum = 0;
  for (uint t = 0; t < sizeof kTaps / sizeof *kTaps; t++)
    sum += kTaps[t].weight * in[y + kTaps[t].step.y][x + kTaps[t].step.x];
  out[4 * y + x] = sum;
}
