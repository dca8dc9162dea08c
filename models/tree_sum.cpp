#include <bit>
#include <clprove/model.hpp>

CLPROVE_MODEL(tree_sum) {
  const int n = model.sweep("n", allFrom(1, 64, {1000}));
  const unsigned items = std::bit_ceil<unsigned>(n);
  model.audit();
  if (items <= 4) model.exploreAllSchedules();

  const auto in = model.input<float>("in", n);
  const auto tree = model.output<float>("tree", n);

  for (unsigned span = 1; span <= items; span *= 2) {
    model.kernel("tree_sum.cl").launch({items}, anyLocalSize, in, tree, n, span);
  }

  model.ensure(tree[n - 1] == sum(in));
}
