// Applies a square of weights that reaches RADIUS cells each way; the grid's edge cells repeat beyond
// it. A TILE x TILE group first copies its cells, and the halo around them, to local memory.
#define SIDE (TILE + 2 * RADIUS)
#define TAPS (2 * RADIUS + 1)

__kernel void stencil(__global const float* in, int rows, int cols, __constant float* weights,
                      __global float* out) {
  __local float tile[SIDE][SIDE];
  const int x = get_local_id(0);
  const int y = get_local_id(1);
  const int left = get_group_id(0) * TILE;
  const int top = get_group_id(1) * TILE;
  for (int j = y; j < SIDE; j += TILE) {
    for (int i = x; i < SIDE; i += TILE) {
      const int row = clamp(top + j - RADIUS, 0, rows - 1);
      const int col = clamp(left + i - RADIUS, 0, cols - 1);
      tile[j][i] = in[row * cols + col];
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (top + y < rows && left + x < cols) {
    float sum = 0;
    for (int j = 0; j < TAPS; j++) {
      for (int i = 0; i < TAPS; i++) sum += weights[j * TAPS + i] * tile[y + j][x + i];
    }
    out[(top + y) * cols + left + x] = sum;
  }
}
