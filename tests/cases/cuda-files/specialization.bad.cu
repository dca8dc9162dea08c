// A specialisation counts, wherever it stands.
// This one gives all threads one place.
// check: --kernel 'fill<int>' --grid 1 --block 8 --buffer v=8
// expect: data-race
template <class T>
struct Traits {
  static constexpr int kStride = 1;
};

template <class T>
__global__ void fill(T* v) {
  v[threadIdx.x * Traits<T>::kStride] = threadIdx.x;
}

template <>
struct Traits<int> {
  static constexpr int kStride = 0;
};
