#include <climits>
#include <clprove/model.hpp>

using namespace clprove;

static void vecAddAtAllSizes(Model& model) {
  const auto n = model.size("n", Between{1, INT_MAX});
  const auto a = model.input<int>("a", n);
  const auto b = model.input<int>("b", n);
  const auto c = model.output<int>("c", n);

  model.kernel("vec_add.cl").launch({n}, anyLocalSize, a, b, c);

  model.forEach(n, [&](auto i) { model.ensure(c[i] == a[i] + b[i]); });
}

CLPROVE_MODEL(vec_add) {
  if (model.sweepAlso("sizes", "all")) return vecAddAtAllSizes(model);

  const int n = model.sweep("n", {1, 2, 3, 4, 10, 257, 4096});
  model.audit();
  if (n <= 4) model.exploreAllSchedules();

  const auto a = model.input<int>("a", n);
  const auto b = model.input<int>("b", n);
  const auto c = model.output<int>("c", n);

  model.kernel("vec_add.cl").launch({n}, anyLocalSize, a, b, c);

  for (int i = 0; i < n; ++i) model.ensure(c[i] == a[i] + b[i]);
}
