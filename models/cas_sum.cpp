#include <clprove/model.hpp>

CLPROVE_MODEL(cas_sum) {
  const int n = model.sweep("n", {1, 2, 3, 17, 64});
  if (n <= 2) model.exploreAllSchedules();

  const auto in = model.input<float>("in", n);
  const auto total = model.inout<float>("total", 1);
  const auto before = total[0];

  model.kernel("cas_sum.cl").launch({roundUp(n, 4)}, anyLocalSize, in, n, total);

  model.ensure(total[0] == before + sum(in));
}
