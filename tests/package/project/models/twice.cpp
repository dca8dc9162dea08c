#include <clprove/model.hpp>

CLPROVE_MODEL(twice) {
  const int n = model.sweep("n", {1, 7});
  const auto in = model.input<int>("in", n);
  const auto out = model.output<int>("out", n);
  model.kernel("twice.cl").launch({n}, anyLocalSize, in, out);
  for (int i = 0; i < n; ++i) model.ensure(out[i] == 2 * in[i]);
}
