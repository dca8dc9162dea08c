// A trait detects a function of the host.
// check: --kernel k --grid 1 --block 1 --buffer o=4
// expect: out-of-bounds
#include <type_traits>
struct Wide {};
int lanes_of(Wide);
template <class T, class = void> constexpr int width = 1;
template <class T> constexpr int width<T, std::void_t<decltype(lanes_of(T{}))>> = 100;
__global__ void k(int* o) { o[width<Wide>] = 1; }
