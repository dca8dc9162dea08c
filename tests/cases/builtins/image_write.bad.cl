// Two rows of work-items write one row of pixels.
// check: --global 4,2 --buffer to=4x2
// expect: data-race

kernel void paint(write_only image2d_t to) {
  __assert(all(get_image_dim(to) == (int2)(4, 2)));
  write_imageui(to, (int2)(get_global_id(0), 0), (uint4)get_global_id(1));
}
