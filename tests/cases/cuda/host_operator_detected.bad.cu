// A trait detects an operator of the host.
// check: --kernel k --grid 1 --block 1 --buffer o=4
// expect: out-of-bounds
#include <type_traits>
struct Wide {};
int operator+(Wide, Wide) { return 0; }
template <class T, class = void> constexpr int width = 1;
template <class T> constexpr int width<T, std::void_t<decltype(T{} + T{})>> = 100;
__global__ void k(int* o) { o[width<Wide>] = 1; }
