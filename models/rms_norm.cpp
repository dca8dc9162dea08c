#include <clprove/model.hpp>

CLPROVE_MODEL(rms_norm) {
  const auto [rows, n, width] = model.sweepTogether(
      {"rows", "n", "width"}, {{1, 1, 1}, {2, 3, 4}, {3, 13, 4}, {2, 100, 64}, {2, 1024, 256}});
  const float epsilon = 1e-6F;
  const auto x = model.input<float>("x", rows * n, Between{-1e4F, 1e4F});
  const auto weight = model.input<float>("weight", n, Between{-8.0F, 8.0F});
  const auto y = model.output<float>("y", rows * n);
  model.kernel("rms_norm.cl")
      .launch({rows * width}, {width}, x, weight, n, epsilon, local<float>(width), y);

  for (int start = 0; start < rows * n; start += n) {
    const auto squares = sum(n, [&](int i) { return x[start + i] * x[start + i]; });
    for (int i = 0; i < n; ++i) {
      const auto exact = x[start + i] * weight[i] * rsqrt(squares / n + epsilon);
      model.ensure(y[start + i] == exact);
      model.ensure(isfinite(y[start + i]));
      model.ensureClose(y[start + i], exact, {.rtol = 2e-6, .atol = 1e-30});
    }
  }
}
