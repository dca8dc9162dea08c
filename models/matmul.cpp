#include <clprove/model.hpp>

CLPROVE_MODEL(matmul) {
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
