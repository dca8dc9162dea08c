// A device may or may not fuse mad, for doubles too.
// check: --kernel k --global 1 --float exact --against fused --buffer a=4
// expect: wrong-result|unknown
kernel void k(global double* a) { a[3] = mad(a[0], a[1], a[2]); }
void fused(global double* a) { a[3] = fma(a[0], a[1], a[2]); }
