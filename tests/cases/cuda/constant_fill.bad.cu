// A fill reaches a __constant__ array through a pointer in a struct.
// check: --kernel k --grid 1 --block 1 --buffer o=4
// expect: undefined-behavior
__constant__ int c[4];
struct Ends { int* at[2]; };
__global__ void k(int* o) { Ends e{{o, c}}; memset(e.at[o[0] & 1], 0, 8); }
