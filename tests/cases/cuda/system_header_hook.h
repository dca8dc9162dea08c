#pragma GCC system_header
template <class T> __device__ int padding(T) { return 0; }
template <class T> __device__ int padOf(T value) { return padding(value); }
