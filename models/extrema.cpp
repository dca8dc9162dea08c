#include <algorithm>
#include <clprove/model.hpp>

CLPROVE_MODEL(extrema) {
  const auto [n, width] = model.sweepTogether({"n", "width"}, {{1, 5}, {5, 5}, {13, 5}, {19, 8}});
  const int groups = groupsFor(n, width);

  const auto in = model.input<int>("in", n);
  const auto least = model.output<int>("least", groups);
  const auto greatest = model.output<int>("greatest", groups);
  const auto argmax = model.output<int>("argmax", groups);

  const auto scratch = local<int>(width);
  model.kernel("extrema.cl")
      .launch({groups * width}, {width}, in, n, scratch, scratch, scratch, least, greatest, argmax);

  for (int group = 0; group < groups; ++group) {
    const int first = group * width;
    Value<int> low = in[first];
    Value<int> high = in[first];
    Value<int> place = first;
    for (int i = first + 1; i < std::min(first + width, n); ++i) {
      place = select(in[i] > high, i, place);
      low = min(low, in[i]);
      high = max(high, in[i]);
    }
    model.ensure(least[group] == low);
    model.ensure(greatest[group] == high);
    model.ensure(argmax[group] == place);
  }
}
