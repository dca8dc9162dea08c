#include <climits>
#include <clprove/model.hpp>

using namespace clprove;

static void atomicSumAtAllSizes(Model& model) {
  const auto n = model.size("n", Between{1, INT_MAX});
  const auto in = model.input<int>("in", n);
  const auto total = model.inout<int>("total", 1);
  const auto before = total[0];

  model.kernel("atomic_sum.cl").launch({roundUp(n, 4)}, anyLocalSize, in, n, total);

  model.ensure(total[0] == before + sum(in));
}

CLPROVE_MODEL(atomic_sum) {
  if (model.sweepAlso("sizes", "all")) return atomicSumAtAllSizes(model);

  const int n = model.sweep("n", {1, 3, 4, 100, 4099});
  if (n <= 4) model.exploreAllSchedules();

  const auto in = model.input<int>("in", n);
  const auto total = model.inout<int>("total", 1);
  const auto before = total[0];

  model.kernel("atomic_sum.cl").launch({roundUp(n, 4)}, anyLocalSize, in, n, total);

  model.ensure(total[0] == before + sum(in));
}
