// Only a system header names the template that the file specialises.
// check: --kernel k --grid 1 --block 1 --buffer o=4
// expect: out-of-bounds
#include "system_header_trait.h"
template <> struct Traits<float> { static constexpr int n = 100; };
__global__ void k(int* o) { o[pad<float>()] = 1; }
