#include <climits>
#include <clprove/model.hpp>

using namespace clprove;

static void matmulAtAllSizes(Model& model) {
  const int tile = model.sweep("tile", {4, 16});
  const auto m = model.size("m", Between{1, INT_MAX});
  const auto n = model.size("n", Between{1, INT_MAX});
  // The kernel's `int` must hold one tile past the end.
  const auto k = model.size("k", Between{1, INT_MAX - tile});
  const auto cells = [&](auto rows, auto cols) {
    model.assume(cast<long>(rows) * cols <= INT_MAX, "an int can index each matrix");
    return cast<long>(rows) * cols;
  };

  const auto a = model.input<float>("a", cells(m, k));
  const auto b = model.input<float>("b", cells(k, n));
  const auto c = model.output<float>("c", cells(m, n));

  const auto matmul = model.kernel("matmul.cl").withMacro("TILE", tile);
  matmul.launch({roundUp(n, tile), roundUp(m, tile)}, {tile, tile}, a, b, m, n, k, c);

  model.forEach(m, [&](auto row) {
    model.forEach(n, [&](auto col) {
      model.ensure(c[row * n + col] ==
                   sum(k, [&](auto i) { return a[row * k + i] * b[i * n + col]; }));
    });
  });
}

CLPROVE_MODEL(matmul) {
  if (model.sweepAlso("sizes", "all")) return matmulAtAllSizes(model);

  const auto [m, n, k, tile] = model.sweepTogether(
      {"m", "n", "k", "tile"}, {{1, 1, 1, 4}, {4, 8, 4, 4}, {5, 7, 10, 4}, {17, 20, 33, 16}});

  const auto a = model.input<float>("a", m * k);
  const auto b = model.input<float>("b", k * n);
  const auto c = model.output<float>("c", m * n);

  const auto matmul = model.kernel("matmul.cl").withMacro("TILE", tile);
  matmul.launch({roundUp(n, tile), roundUp(m, tile)}, {tile, tile}, a, b, m, n, k, c);

  for (int row = 0; row < m; ++row) {
    for (int col = 0; col < n; ++col) {
      Value<float> product = 0;
      for (int i = 0; i < k; ++i) product += a[row * k + i] * b[i * n + col];
      model.ensure(c[row * n + col] == product);
    }
  }
}
