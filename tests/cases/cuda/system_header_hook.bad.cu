// Only a system header calls the overload for a type of the file.
// check: --kernel k --grid 1 --block 1 --buffer o=4
// expect: out-of-bounds
#include "system_header_hook.h"
struct Wide {};
__device__ int padding(Wide) { return 100; }
__global__ void k(int* o) { o[padOf(Wide{})] = 1; }
