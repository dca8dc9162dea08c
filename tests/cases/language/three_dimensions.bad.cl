// A volume is indexed with two extents swapped, so cells collide.
// check: --kernel k --global 4,2,3 --local 2,2,1 --offset 1,2,3 --buffer out=48
// expect: data-race

#define AT(d) (get_global_id(d) - get_global_offset(d))

__attribute__((reqd_work_group_size(2, 2, 1))) __kernel void k(__global int *out) {
  out[(AT(2) * get_global_size(1) + AT(1)) * get_global_size(1) + AT(0)] = AT(0);
}
