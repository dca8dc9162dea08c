// A type is that of a call of a host function.
// check: --kernel k --grid 1 --block 1 --buffer o=4
// expect: proved
#include <type_traits>
float widen(float); long long widen(int);
template<class T> using acc_t = decltype(widen(T{}));
__global__ void k(int* o) { acc_t<int> a=o[1]; o[0]=a; }
