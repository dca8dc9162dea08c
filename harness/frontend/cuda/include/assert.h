// The C library's `assert` never returns, and takes texts that a proof does not need.
#include_next <assert.h>

#ifndef NDEBUG
#undef assert
#define assert(...) (static_cast<bool>(__VA_ARGS__) ? void() : __clprove_assert(false))
#endif
