// Three work-items write one cell; only the first differs from the last.
// check: --global 3 --local 3 --buffer a=1
// expect: data-race

__kernel void mark(__global int* a) { a[0] = get_local_id(0) == 0 ? 1 : 2; }
