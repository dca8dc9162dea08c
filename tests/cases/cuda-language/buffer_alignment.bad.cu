// A buffer is aligned to 256 bytes.
// It need not be aligned to more.
// check: --grid 1 --block 1 --buffer v=1
// expect: assertion
#include <cassert>

__global__ void probe(char* v) { assert(reinterpret_cast<size_t>(v) % 512 == 0); }
