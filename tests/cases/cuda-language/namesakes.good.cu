// Variables of one name are told apart by their namespaces and instances.
// check: --grid 1 --block 1 --buffer out=1 --ensure 'b::x == 2 && out[0] == 2'
// expect: proved
namespace a {
__device__ int x = 1;
}
namespace b {
__device__ int x = 0;
}

template <int N>
__device__ int count() {
  static int calls = 0;
  return ++calls;
}

__global__ void add(int* out) {
  const int one = a::x;
  b::x = one + 1;
  out[0] = count<1>() + count<2>();
}
