#include <clprove/model.hpp>
#include <string>

namespace {

using namespace clprove;

/// Gives the sum of all the elements.
Value<unsigned> scanInPlace(Model& model, const Buffer<unsigned>& data, int width, int level = 1) {
  const int block = 2 * width;
  const auto blocks = groupsFor(data.size(), block);
  const auto totals = model.output<unsigned>("totals" + std::to_string(level), blocks);
  model.kernel("scan.cl", "scan_blocks")
      .launch({blocks * width}, {width}, data, data.size(), local<unsigned>(block), totals);
  if (blocks == 1) return totals[0];
  const auto total = scanInPlace(model, totals, width, level + 1);
  model.kernel("scan.cl", "add_offsets").launch({data.size()}, anyLocalSize, data, totals, block);
  return total;
}

}  // namespace

CLPROVE_MODEL(scan) {
  const auto [n, width] = model.sweepTogether(
      {"n", "width"}, {{1, 4}, {8, 4}, {9, 4}, {100, 4}, {127, 64}, {1000, 64}});

  const auto data = model.inout<unsigned>("data", n);
  const auto before = data.snapshot();

  const auto total = scanInPlace(model, data, width);

  Value<unsigned> prefix = 0;
  for (int i = 0; i < n; ++i) {
    model.ensure(data[i] == prefix);
    prefix += before[i];
  }
  model.ensure(total == prefix);
}
