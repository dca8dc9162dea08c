// Each work-item updates its own lane in place.
// check: --kernel k --global 4 --buffer p=1
// expect: proved

__kernel void k(__global int4 *p) {
  int i = get_global_id(0);
  p[0][i] += i;
}
