#pragma GCC system_header
template <class T> struct Traits { static constexpr int n = 0; };
template <class T> __device__ int pad() { return Traits<T>::n; }
