#include <clprove/model.hpp>
#include <string_view>

CLPROVE_MODEL(hello) {
  const auto hello = model.kernel("hello.cl");
  const int n = model.sweep("n", {1, 2, 3, 4, 10, 1000});
  model.audit();
  if (n <= 4) model.exploreAllSchedules();

  const auto in = model.input<char>("in", n);
  const auto out = model.output<char>("out", n);
  hello.launch({n}, anyLocalSize, in, out);
  for (int i = 0; i < n; ++i) model.ensure(out[i] == cast<char>(in[i] + 1));

  if (n == 10) {
    const auto cipher = model.input<char>("cipher", std::string_view("GdkknVnqkc"));
    const auto plain = model.output<char>("plain", n);
    hello.launch({n}, anyLocalSize, cipher, plain);
    for (int i = 0; i < n; ++i) model.ensure(plain[i] == "HelloWorld"[i]);
  }
}
