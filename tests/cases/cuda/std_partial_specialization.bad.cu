// A structured binding goes by partial specialisations of tuple_size and tuple_element.
// check: --kernel k --grid 1 --block 1 --buffer o=4
// expect: out-of-bounds
#include <tuple>
template <class T> struct P { T a, b; template <size_t I> __device__ T get() const { return I == 0 ? b : a; } };
template <class T> struct std::tuple_size<P<T>> { static constexpr size_t value = 2; };
template <size_t I, class T> struct std::tuple_element<I, P<T>> { using type = T; };
__global__ void k(int* o) { auto [x, y] = P<int>{0, 100}; o[x] = 1; }
