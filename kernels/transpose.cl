// Transposes a row-major matrix of any size through TILE x TILE blocks, so that both the reads and
// the writes of a group are contiguous.
__kernel void transpose(__global const float* in, int rows, int cols, __global float* out) {
  // The extra column spreads a column of the tile over the memory banks.
  __local float tile[TILE][TILE + 1];
  const int x = get_local_id(0);
  const int y = get_local_id(1);
  const int left = get_group_id(0) * TILE;
  const int top = get_group_id(1) * TILE;
  if (top + y < rows && left + x < cols) tile[y][x] = in[(top + y) * cols + left + x];
  barrier(CLK_LOCAL_MEM_FENCE);
  if (left + y < cols && top + x < rows) out[(left + y) * rows + top + x] = tile[x][y];
}
