// Loads and stores with a hint for the caches, and questions about pointers.
#pragma once

template <class T>
struct __clprove_same {
  using type = T;
};

__CLPROVE_DEVICE unsigned __isLocal(const void* p) { return __clprove_space_of(p) == 0; }
__CLPROVE_DEVICE unsigned __isShared(const void* p) { return __clprove_space_of(p) == 1; }
__CLPROVE_DEVICE unsigned __isGlobal(const void* p) { return __clprove_space_of(p) == 2; }
__CLPROVE_DEVICE unsigned __isConstant(const void* p) { return __clprove_space_of(p) == 3; }

// A table that is never written counts as constant wherever it lies.
#define __CLPROVE_IN_GLOBAL(name, p) \
  __CLPROVE_REQUIRE(__clprove_space_of(p) >= 2, #name " with an address outside global memory")
#define __CLPROVE_LOAD(name)            \
  template <class T>                    \
  __CLPROVE_DEVICE T name(const T* p) { \
    __CLPROVE_IN_GLOBAL(name, p);       \
    return *p;                          \
  }
#define __CLPROVE_STORE(name)                                                \
  template <class T>                                                         \
  __CLPROVE_DEVICE void name(T* p, typename __clprove_same<T>::type value) { \
    __CLPROVE_IN_GLOBAL(name, p);                                            \
    *p = value;                                                              \
  }
__CLPROVE_LOAD(__ldca)
__CLPROVE_LOAD(__ldcg)
__CLPROVE_LOAD(__ldcs)
__CLPROVE_LOAD(__ldlu)
__CLPROVE_LOAD(__ldcv)
__CLPROVE_STORE(__stwb)
__CLPROVE_STORE(__stcg)
__CLPROVE_STORE(__stcs)
__CLPROVE_STORE(__stwt)

/// Its cache does not see the launch's own writes.
template <class T>
__CLPROVE_DEVICE T __ldg(const T* p) {
  __CLPROVE_IN_GLOBAL(__ldg, p);
  __CLPROVE_ASSUMES("what __ldg reads was not written earlier in the same launch");
  return *p;
}
#undef __CLPROVE_STORE
#undef __CLPROVE_LOAD
#undef __CLPROVE_IN_GLOBAL

// Only inline PTX has a use for an address within one kind of memory.
#define __CLPROVE_WINDOW(space)                                                        \
  __CLPROVE_DEVICE size_t __cvta_generic_to_##space(const void*) {                     \
    __CLPROVE_UNSUPPORTED("'__cvta_generic_to_" #space "', which serves inline PTX,"); \
    return 0;                                                                          \
  }                                                                                    \
  __CLPROVE_DEVICE void* __cvta_##space##_to_generic(size_t) {                         \
    __CLPROVE_UNSUPPORTED("'__cvta_" #space "_to_generic', which serves inline PTX,"); \
    return nullptr;                                                                    \
  }
__CLPROVE_WINDOW(global)
__CLPROVE_WINDOW(shared)
__CLPROVE_WINDOW(constant)
__CLPROVE_WINDOW(local)
#undef __CLPROVE_WINDOW
