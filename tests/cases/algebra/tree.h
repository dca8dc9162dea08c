// Folds one value of each work-item by halving strides, and leaves the result in every `value`.
#define FOLD(tmp, value, combine)                                \
  {                                                              \
    int me = get_local_id(0);                                    \
    tmp[me] = value;                                             \
    barrier(CLK_LOCAL_MEM_FENCE);                                \
    for (int gap = get_local_size(0) / 2; gap > 0; gap /= 2) {   \
      if (me < gap) tmp[me] = combine(tmp[me], tmp[me + gap]);   \
      barrier(CLK_LOCAL_MEM_FENCE);                              \
    }                                                            \
    value = tmp[0];                                              \
    barrier(CLK_LOCAL_MEM_FENCE);                                \
  }
#define PLUS(a, b) ((a) + (b))
#define LARGER(a, b) ((a) > (b) ? (a) : (b))
