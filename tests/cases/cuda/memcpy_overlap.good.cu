// The ranges of a memcpy touch, and a struct may be assigned to itself.
// check: --kernel k --grid 1 --block 1 --buffer o=4
// expect: proved
struct Pair { int a, b; };
__global__ void k(int* o) { memcpy(o, o + 2, 8); Pair* p = (Pair*)o; p[o[0] & 1] = p[0]; }
