// Functions that do not build have names that the standard library has too.
// check: --kernel k --grid 1 --block 1 --buffer o=4
// expect: proved
#include <thrust/device_vector.h>
#include <algorithm>
struct Cell { int value; };
void sort(thrust::device_vector<int>& all) {}
__device__ int count(thrust::device_ptr<int> at) { return *at; }
Cell operator+(Cell a, thrust::device_ptr<int> b) { return a; }
__global__ void k(Cell* o) { o[0].value = sizeof(Cell); }
