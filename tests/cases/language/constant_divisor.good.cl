// A macro divides by a size that is not zero.
// check: --kernel k --global 2 --buffer out=2 -DGROUPS=4
// expect: proved

#define SHARE (64 / GROUPS)

__kernel void k(__global int *out) { out[get_global_id(0)] = SHARE; }
