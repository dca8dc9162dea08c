// Only the image flag orders accesses to an image.
// check: --std CL2.0 --global 2 --local 2 --buffer picture=2x1 --buffer out=2
// expect: data-race
kernel void k(read_write image2d_t picture, global int* out) {
  int i = get_global_id(0);
  write_imagei(picture, (int2)(i, 0), (int4)(i));
  work_group_barrier(CLK_GLOBAL_MEM_FENCE);
  out[i] = read_imagei(picture, (int2)(1 - i, 0)).x;
}
