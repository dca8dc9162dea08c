// Each work-item changes its own lane, but stores the whole vector back.
// check: --kernel k --global 4 --buffer p=1
// expect: data-race

__kernel void k(__global int4 *p) {
  int i = get_global_id(0);
  int4 v = p[0];
  v[i] += i;
  p[0] = v;
}
