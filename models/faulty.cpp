// Mistakes that people make, each with the finding that it must get.

#include <clprove/model.hpp>

namespace {

void reduce(clprove::Model& model, const char* file, int width) {
  const auto in = model.input<int>("in", width);
  const auto out = model.output<int>("out", 1);
  model.kernel(file).launch({width}, {width}, in, clprove::local<int>(width), out);
  model.ensure(out[0] == sum(in));
}

}  // namespace

CLPROVE_FAULTY_MODEL(reduction_no_first_barrier, "data-race") {
  reduce(model, "faulty/reduction_no_first_barrier.cl", 16);
}

CLPROVE_FAULTY_MODEL(reduction_no_loop_barrier, "data-race") {
  reduce(model, "faulty/reduction_no_loop_barrier.cl", 16);
}

CLPROVE_FAULTY_MODEL(reduction_barrier_in_if, "barrier-divergence") {
  reduce(model, "faulty/reduction_barrier_in_if.cl", 16);
}

CLPROVE_FAULTY_MODEL(reduction_group_of_12, "wrong-result") {
  reduce(model, "faulty/reduction_group_of_12.cl", 12);
}

CLPROVE_FAULTY_MODEL(dot_product_skips_tail, "wrong-result") {
  const int n = model.sweep("n", {8, 10, 16, 20});
  const auto a = model.input<double>("a", n);
  const auto b = model.input<double>("b", n);
  const auto partial = model.output<double>("partial", 2);
  model.kernel("faulty/dot_product_skips_tail.cl")
      .launch({8}, {4}, a, b, n, local<double>(4), partial);
  model.ensure(sum(partial) == sum(n, [&](int i) { return a[i] * b[i]; }));
}

CLPROVE_FAULTY_MODEL(tree_sum_one_launch, "data-race") {
  const auto in = model.input<float>("in", 6);
  const auto tree = model.output<float>("tree", 6);
  model.kernel("faulty/tree_sum_one_launch.cl").launch({8}, anyLocalSize, in, tree, 6);
  model.ensure(tree[5] == sum(in));
}

CLPROVE_FAULTY_MODEL(hello_no_brace, "build-error") {
  model.kernel("faulty/hello_no_brace.cl")
      .launch({10}, anyLocalSize, model.input<char>("in", 10), model.output<char>("out", 10));
}

CLPROVE_FAULTY_MODEL(vec_add_char_format, "build-error") {
  const auto a = model.input<int>("a", 10);
  model.kernel("faulty/vec_add_char_format.cl")
      .launch({10}, anyLocalSize, a, a, model.output<int>("c", 10));
}
