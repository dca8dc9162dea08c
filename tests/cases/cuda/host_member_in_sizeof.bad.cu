// The operand of sizeof calls a member for the host.
// check: --kernel k --grid 1 --block 1 --buffer o=4
// expect: out-of-bounds
struct Sum {
  float of(float x) { return x; }
  template <class T> __device__ char of(T);
};
__global__ void k(int* o) { o[sizeof(Sum().of(1.f))] = 1; }
