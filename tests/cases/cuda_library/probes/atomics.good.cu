// What each atomic returns and leaves, on a cell of the thread's own; and the hinted accesses.
// check: --grid 3 --block 32 --float exact
// expect: proved
#include "probes.cuh"

#define TRY(T, call)                            \
  {                                             \
    T* cell = reinterpret_cast<T*>(put.next++); \
    *cell = T(a);                               \
    put(call);                                  \
  }
#define INTEGER(T)                                                                                 \
  TRY(T, atomicAdd(cell, T(b)))                                                                    \
  TRY(T, atomicExch(cell, T(b))) TRY(T, atomicMin(cell, T(b))) TRY(T, atomicMax_block(cell, T(b))) \
      TRY(T, atomicAnd_system(cell, T(b))) TRY(T, atomicOr(cell, T(b)))                            \
          TRY(T, atomicXor(cell, T(b))) TRY(T, atomicCAS(cell, T(b), T(c)))

__global__ void atomics(const unsigned long long* in, const float* floats, unsigned long long* out,
                        float* real) {
  {
    const unsigned long long a = operand(in, 0), b = operand(in, 1), c = operand(in, 2);
    Results<unsigned long long> put(out);
    using Wide = unsigned long long;
    using Short = unsigned short;
    INTEGER(int)
    INTEGER(unsigned) INTEGER(Wide) TRY(int, atomicSub(cell, int(b)))
        TRY(unsigned, atomicInc(cell, b)) TRY(unsigned, atomicDec(cell, b))
            TRY(unsigned, atomicInc(cell, ~0U)) TRY(unsigned, atomicDec(cell, ~0U))
                TRY(Short, atomicCAS(cell, Short(b), Short(c))) put(
                    __ldg(in + 1), __ldca(in + 2), __ldcg(in + 3), __ldcs(in + 4), __ldcv(in + 5));
    __stwb(put.next++, a), __stcg(put.next++, b), __stcs(put.next++, c), __stwt(put.next++, a);
    put(__isGlobal(in), __isShared(in));
  }
  const float a = operand(floats, 0), b = operand(floats, 1);
  Results<float> put(real);
  TRY(float, atomicAdd(cell, b)) TRY(float, atomicExch(cell, b))
}
