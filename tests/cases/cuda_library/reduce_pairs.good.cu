// A reduction of structs, by an operator of the user.
// check: --grid 1 --block 16 --buffer v=16 --buffer out=1 --kernel sums --against sums_ref
// expect: proved
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

namespace cg = cooperative_groups;

struct Sums {
  unsigned plain, doubled;
};

__global__ void sums(const unsigned* v, unsigned* out) {
  const auto tile = cg::tiled_partition<16>(cg::this_thread_block());
  const Sums all = cg::reduce(tile, Sums{v[threadIdx.x], 2 * v[threadIdx.x]}, [](Sums a, Sums b) {
    return Sums{a.plain + b.plain, a.doubled + b.doubled};
  });
  if (threadIdx.x == 0) *out = all.plain + all.doubled;
}

void sums_ref(const unsigned* v, unsigned* out) {
  *out = 0;
  for (int i = 0; i < 16; i++) *out += 3 * v[i];
}
