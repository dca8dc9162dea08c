// Tensor cores. They are declared so that files build; to use one is unsupported.
#pragma once

#include "cuda_bf16.h"

namespace nvcuda::wmma {

struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
enum layout_t { mem_row_major, mem_col_major };
namespace precision {
struct tf32;
}

template <class T>
struct __element : __clprove_same<T> {};
template <>
struct __element<precision::tf32> : __clprove_same<float> {};

template <class Use, int M, int N, int K, class T, class Layout = void>
struct fragment {
  using element_type = T;
  static constexpr int num_elements = 8;
  static constexpr int num_storage_elements = num_elements;
  typename __element<T>::type x[num_elements];
};

#define __CLPROVE_TENSOR(name)                                           \
  template <class... Arguments>                                          \
  __CLPROVE_DEVICE void name(Arguments&&...) {                           \
    __CLPROVE_UNSUPPORTED("the tensor core function 'wmma::" #name "'"); \
  }
__CLPROVE_TENSOR(fill_fragment)
__CLPROVE_TENSOR(load_matrix_sync)
__CLPROVE_TENSOR(store_matrix_sync)
__CLPROVE_TENSOR(mma_sync)
#undef __CLPROVE_TENSOR

__CLPROVE_DEVICE float __float_to_tf32(float x) {
  __CLPROVE_UNSUPPORTED("the tensor core function 'wmma::__float_to_tf32'");
  return x;
}

}  // namespace nvcuda::wmma
