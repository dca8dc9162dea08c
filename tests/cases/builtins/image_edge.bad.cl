// With no addressing mode, the last column reads past its row.
// check: --global 4,2 --buffer from=4x2 --buffer to=4x2
// expect: out-of-bounds

constant sampler_t kSampler =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;

kernel void shift(read_only image2d_t from, write_only image2d_t to) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  write_imagef(to, at, read_imagef(from, kSampler, (int2)(at.x + 1, 0)));
}
