// Matches and votes on data.
// It takes only the low words to count.
// check: --grid 1 --block 6 --buffer key=6
// expect: assertion
#include <cassert>

__global__ void peers(const long long* key) {
  const int l = threadIdx.x;
  const unsigned peers = __match_any_sync(~0u, key[l]);
  assert((peers >> 2 & 1) == (int(key[l]) == int(key[2])));
  int isSame;
  __match_all_sync(~0u, key[l], &isSame);
  assert(isSame == __all_sync(~0u, key[l] == key[0]));
}
