#include <clprove/model.hpp>

CLPROVE_MODEL(atomic_sum) {
  const int n = model.sweep("n", {1, 3, 4, 100, 4099});
  if (n <= 4) model.exploreAllSchedules();

  const auto in = model.input<int>("in", n);
  const auto total = model.inout<int>("total", 1);
  const auto before = total[0];

  model.kernel("atomic_sum.cl").launch({roundUp(n, 4)}, anyLocalSize, in, n, total);

  model.ensure(total[0] == before + sum(in));
}
