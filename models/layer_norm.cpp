#include <clprove/model.hpp>

// A nearly constant row magnifies the error of its mean by 1 / sqrt(epsilon), hence the tolerance.
CLPROVE_MODEL(layer_norm) {
  const auto [rows, n, width] = model.sweepTogether(
      {"rows", "n", "width"}, {{1, 1, 1}, {2, 3, 4}, {3, 13, 4}, {2, 100, 64}, {2, 1024, 256}});
  const float epsilon = 1e-5F;
  const auto x = model.input<float>("x", rows * n, Between{-1.0F, 1.0F});
  const auto y = model.output<float>("y", rows * n);
  model.kernel("layer_norm.cl")
      .launch({rows * width}, {width}, x, n, epsilon, local<float>(width), y);

  for (int start = 0; start < rows * n; start += n) {
    const auto mean = sum(x.slice(start, n)) / n;
    const auto variance =
        sum(n, [&](int i) { return (x[start + i] - mean) * (x[start + i] - mean); }) / n;
    for (int i = start; i < start + n; ++i) {
      const auto exact = (x[i] - mean) / sqrt(variance + epsilon);
      model.ensure(y[i] == exact);
      model.ensure(isfinite(y[i]));
      model.ensureClose(y[i], exact, {.rtol = 5e-4, .atol = 5e-4});
    }
  }
}
