// Asynchronous copies. They are declared so that files build; to use one is unsupported.
#pragma once

#define __CLPROVE_ASYNCHRONOUS(name)                                         \
  template <auto... Constants, class... Arguments>                           \
  __CLPROVE_DEVICE void name(Arguments&&...) {                               \
    __CLPROVE_UNSUPPORTED("'" #name "', which serves asynchronous copies,"); \
  }
__CLPROVE_ASYNCHRONOUS(__pipeline_memcpy_async)
__CLPROVE_ASYNCHRONOUS(__pipeline_commit)
__CLPROVE_ASYNCHRONOUS(__pipeline_wait_prior)
