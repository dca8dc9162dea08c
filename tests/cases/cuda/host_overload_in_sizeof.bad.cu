// The operand of sizeof calls an overload of the host.
// check: --kernel k --grid 1 --block 1 --buffer o=4
// expect: out-of-bounds
float acc_of(float);
template <class T> __device__ char acc_of(T);
__global__ void k(int* o) { o[sizeof(acc_of(1.f))] = 1; }
