// Two swizzled stores share the lane y.
// check: --kernel k --global 3 --buffer p=1
// expect: data-race

__kernel void k(__global int4 *p) {
  int i = get_global_id(0);
  if (i == 0) p->xy = (int2)(1, 2);
  if (i == 1) p[0].y += 3;
  if (i == 2) p->hi.y = 4;
}
