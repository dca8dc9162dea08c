// Each term of the index rests on a declaration of an unusual form.
// check: --kernel k --grid 1 --block 1 --buffer o=4
// expect: out-of-bounds
__device__ int a(long) { return 0; }
__device__ int b(long) { return 0; }
__device__ int (a)(int) { return 1; }
void unrelated() {}
__device__ size_t (b(int)) { return 1; }
struct Both { int x, f(); };
template <class T> struct Box { static const int n; };
using FloatBox = Box<float>;
template <class T> const int Box<T>::n = 0;
template <> const int FloatBox::n = 1;
__global__ void k(int* o) { o[a(1) + b(1) + sizeof(Both) / 4 + Box<float>().n] = 1; }
