// Copies a w by h image into rows of another pitch.
__kernel void blit(__global float* out, __global const float* in, int w, int h, int pitch, int first) {
  int x = get_global_id(0), y = get_global_id(1);
  if (x < w && y < h) out[y * pitch + x] = in[first + y * w + x];
}
