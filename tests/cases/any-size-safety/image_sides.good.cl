// Writes every other pixel of an image whose size is not given.
// check: --global roundup(w,16),roundup(h,16) --local 16,16 --arg w=1..8000 --arg h=1..8000
// expect: proved

kernel void k(read_only image2d_t in, write_only image2d_t out, int w, int h) {
  const sampler_t s = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
  int x = get_global_id(0), y = get_global_id(1);
  if (x >= w || y >= h) return;
  write_imagef(out, (int2)(2*x+1, y), read_imagef(in, s, (int2)(x - 1, y)));
}
