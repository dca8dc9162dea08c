// Alpha adds to the brightness of a pixel, which then passes the last bin.
// check: --global 4 --buffer pixels=4 --buffer bins=256
// expect: out-of-bounds

kernel void k(global const uchar4 *pixels, global int *bins) {
  float4 color = convert_float4(pixels[get_global_id(0)]);
  atomic_inc(&bins[(int)dot(color, (float4)(0.299f, 0.587f, 0.114f, 0.1f))]);
}
