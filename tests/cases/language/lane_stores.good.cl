// Three work-items write different lanes of the same vector.
// check: --kernel k --global 3 --buffer p=1
// expect: proved

__kernel void k(__global int4 *p) {
  int i = get_global_id(0);
  if (i == 0) p->xy = (int2)(1, 2);
  if (i == 1) p[0].z += 3;
  if (i == 2) p->hi.y = 4;
}
