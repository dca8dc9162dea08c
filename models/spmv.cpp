#include <clprove/model.hpp>
#include <vector>

// Small matrices of every pattern, and larger ones of one ragged pattern. The values are any.
CLPROVE_MODEL(spmv) {
  const auto [rows, cols, entries] = model.sweepTogether(
      {"rows", "cols", "entries"}, {{1, 1, 1}, {3, 2, 3}, {2, 5, 4}, {10, 7, 31}, {101, 67, 500}});
  const bool anyPattern = entries <= 4;

  std::vector<int> someStarts(rows + 1);
  std::vector<int> someColumns(entries);
  for (int row = 0; row <= rows; ++row) someStarts[row] = entries * row * row / (rows * rows);
  for (int k = 0; k < entries; ++k) someColumns[k] = k * (k + 3) / 2 % cols;

  const auto starts = anyPattern ? model.input<int>("starts", rows + 1, Between{0, entries})
                                 : model.input<int>("starts", someStarts);
  const auto columns = anyPattern ? model.input<int>("columns", entries, Between{0, cols - 1})
                                  : model.input<int>("columns", someColumns);
  const auto values = model.input<float>("values", entries);
  const auto x = model.input<float>("x", cols);
  const auto y = model.output<float>("y", rows);
  for (int row = 0; row < rows; ++row) {
    model.assume(starts[row] <= starts[row + 1], "starts does not decrease");
  }

  model.kernel("spmv.cl").launch({roundUp(rows, 4)}, anyLocalSize, starts, columns, values, rows, x,
                                 y);

  for (int row = 0; row < rows; ++row) {
    const auto term = [&](int k) {
      return select(starts[row] <= k && k < starts[row + 1], values[k] * x[columns[k]], 0);
    };
    model.ensure(y[row] == sum(entries, term));
  }
}
