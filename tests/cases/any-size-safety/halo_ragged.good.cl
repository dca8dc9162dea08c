// Reads its neighbours from a tile of which only the part inside the image was loaded.
// check: --global 'roundup(w,16)' --local 16 --arg w=3..1e9 --buffer in=w --buffer out=w --disable every-group
// expect: proved

kernel void k(global const float* in, global float* out, int w) {
  local float tile[18];
  int l = get_local_id(0), x = get_global_id(0);
  if (l < 9 && x < w) tile[l] = in[x];
  if (l < 9 && x + 9 < w) tile[l + 9] = in[x + 9];
  barrier(CLK_LOCAL_MEM_FENCE);
  if (x + 2 < w) out[x] = tile[l] + tile[l + 1] + tile[l + 2];
}
