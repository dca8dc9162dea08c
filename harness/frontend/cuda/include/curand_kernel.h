// Random numbers. Each is any value in its range, and drawing one reads and writes the state.
#pragma once

#define __CLPROVE_STATE(name, bytes, alignment) \
  struct __align__(alignment) name {            \
    unsigned long long __words[bytes / 8];      \
  };                                            \
  using name##_t = name;
__CLPROVE_STATE(curandStateXORWOW, 48, 8)
__CLPROVE_STATE(curandStateMRG32k3a, 48, 8)
__CLPROVE_STATE(curandStatePhilox4_32_10, 64, 16)
#undef __CLPROVE_STATE
using curandState = curandStateXORWOW;
using curandState_t = curandStateXORWOW;

template <class State>
__CLPROVE_DEVICE void curand_init(unsigned long long, unsigned long long, unsigned long long,
                                  State* state) {
  for (auto& word : state->__words) word = __clprove_arbitrary();
}

/// The branch makes it a fault to use a state that was never set.
template <class State>
__CLPROVE_DEVICE unsigned long long __clprove_draw(State* state) {
  if (state->__words[0] == 0) state->__words[1] = __clprove_arbitrary();
  state->__words[0] = __clprove_arbitrary();
  return __clprove_arbitrary();
}
template <class State>
__CLPROVE_DEVICE void skipahead(unsigned long long, State* state) {
  __clprove_draw(state);
}
template <class State>
__CLPROVE_DEVICE void skipahead_sequence(unsigned long long, State* state) {
  __clprove_draw(state);
}

template <class State>
__CLPROVE_DEVICE unsigned curand(State* state) {
  return __clprove_draw(state);
}
/// Above 0, and up to 1.
template <class State>
__CLPROVE_DEVICE float curand_uniform(State* state) {
  return fminf(fmaxf(__uint_as_float(curand(state)), 0x1p-33f), 1);
}
template <class State>
__CLPROVE_DEVICE double curand_uniform_double(State* state) {
  return fmin(fmax(__longlong_as_double(__clprove_draw(state)), 0x1p-54), 1.0);
}
/// It comes from a uniform one by a logarithm, so it is far smaller than this.
template <class State>
__CLPROVE_DEVICE float curand_normal(State* state) {
  return fminf(fmaxf(__uint_as_float(curand(state)), -40), 40);
}
template <class State>
__CLPROVE_DEVICE double curand_normal_double(State* state) {
  return fmin(fmax(__longlong_as_double(__clprove_draw(state)), -40.0), 40.0);
}

#define __CLPROVE_SEVERAL(name, Vector, ...) \
  template <class State>                     \
  __CLPROVE_DEVICE Vector name(State* s) {   \
    return {__VA_ARGS__};                    \
  }
#define __CLPROVE_FOUR(name, Vector) \
  __CLPROVE_SEVERAL(name##4, Vector, name(s), name(s), name(s), name(s))
__CLPROVE_FOUR(curand, uint4)
__CLPROVE_FOUR(curand_uniform, float4)
__CLPROVE_FOUR(curand_normal, float4)
__CLPROVE_SEVERAL(curand_normal2, float2, curand_normal(s), curand_normal(s))
__CLPROVE_SEVERAL(curand_normal2_double, double2, curand_normal_double(s), curand_normal_double(s))
#undef __CLPROVE_FOUR
#undef __CLPROVE_SEVERAL
