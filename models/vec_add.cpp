#include <clprove/model.hpp>

CLPROVE_MODEL(vec_add) {
  const int n = model.sweep("n", {1, 2, 3, 4, 10, 257, 4096});
  model.audit();
  if (n <= 4) model.exploreAllSchedules();

  const auto a = model.input<int>("a", n);
  const auto b = model.input<int>("b", n);
  const auto c = model.output<int>("c", n);

  model.kernel("vec_add.cl").launch({n}, anyLocalSize, a, b, c);

  for (int i = 0; i < n; ++i) model.ensure(c[i] == a[i] + b[i]);
}
