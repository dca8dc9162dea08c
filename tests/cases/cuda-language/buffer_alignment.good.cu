// A buffer is aligned to 256 bytes.
// check: --grid 1 --block 1 --buffer v=1
// expect: proved
#include <cassert>

__global__ void probe(char* v) { assert(reinterpret_cast<size_t>(v) % 256 == 0); }
