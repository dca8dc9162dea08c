// A variable with an initialiser in brackets is no function of the host.
// check: --grid 1 --block 8 --buffer v=8
// expect: proved
struct Pair { char first, second; };
Pair pair;
short cell;

namespace tuned {
char seed;
char another(seed);
__global__ void fill(int* v) { v[threadIdx.x * (sizeof(cell) - 1)] = threadIdx.x; }
}  // namespace tuned
