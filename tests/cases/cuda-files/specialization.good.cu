// A specialisation counts, wherever it stands.
// check: --kernel 'fill<int>' --grid 1 --block 8 --buffer v=8
// expect: proved
template <class T>
struct Traits {
  static constexpr int kStride = 1;
};

template <class T>
__global__ void fill(T* v) {
  v[threadIdx.x * Traits<T>::kStride] = threadIdx.x;
}

template <>
struct Traits<float> {
  static constexpr int kStride = 0;
};
