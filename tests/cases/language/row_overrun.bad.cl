// A tile is read one past the end of a row, which is still inside the array.
// check: --kernel k --global 4,2 --local 4,2 --buffer out=8
// expect: out-of-bounds

__kernel void k(__global int *out) {
  __local int tile[3][4];
  int x = get_local_id(0), y = get_local_id(1);
  __local int *flat = &tile[0][0];
  for (uint i = 4 * y + x; i < sizeof tile / sizeof(int); i += 8) flat[i] = i;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[4 * y + x] = tile[y][x + 1];
}
