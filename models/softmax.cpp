#include <clprove/model.hpp>

// The model subtracts no maximum, since over the reals nothing overflows.
CLPROVE_MODEL(softmax) {
  const auto [rows, n, width] = model.sweepTogether(
      {"rows", "n", "width"}, {{1, 1, 1}, {2, 3, 4}, {3, 13, 4}, {2, 100, 64}, {2, 1024, 256}});
  const auto x = model.input<float>("x", rows * n, Between{-100.0F, 100.0F});
  const auto y = model.output<float>("y", rows * n);
  model.kernel("softmax.cl").launch({rows * width}, {width}, x, n, local<float>(width), y);

  for (int start = 0; start < rows * n; start += n) {
    const auto total = sum(n, [&](int i) { return exp(x[start + i]); });
    for (int i = start; i < start + n; ++i) {
      model.ensure(y[i] == exp(x[i]) / total);
      model.ensure(isfinite(y[i]));
      model.ensureClose(y[i], exp(x[i]) / total, {.rtol = 3e-5, .atol = 1e-34});
    }
  }
}
