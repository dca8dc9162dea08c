// The width of a bit-field is a call.
// check: --kernel k --grid 1 --block 1 --buffer o=4
// expect: out-of-bounds
constexpr int bits(int n){ return n; } constexpr int N=32;
struct S { unsigned reserved : bits(N); int v; };
__global__ void k(int* o) { o[sizeof(S)-1] = 1; }
