// A macro divides by a size of zero, which the compiler folds away.
// check: --kernel k --global 2 --buffer out=2 -DGROUPS=0
// expect: division-by-zero

#define SHARE (64 / GROUPS)

__kernel void k(__global int *out) { out[get_global_id(0)] = SHARE; }
