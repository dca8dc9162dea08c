// A name after a dot may be that of a base class.
// check: --grid 1 --block 8 --buffer v=8
// expect: proved
struct Dense { int stride = 1; };
struct Flat { int stride = 0; };
struct Both : Dense, Flat {};
using Layout = Dense;

namespace tuned {
using Layout = Dense;
__global__ void fill(int* v) { v[threadIdx.x * Both().Layout::stride] = threadIdx.x; }
}  // namespace tuned
