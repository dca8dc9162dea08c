#include "run/run.hpp"

namespace clprove::test {
namespace {

TEST_CASE("commands that nothing orders race, and their repaired twins do not") {
  const std::vector<std::pair<std::string, std::string>> scenarios{
      {"event", "out[0]: the launch of fill writes it, clEnqueueReadBuffer reads it"},
      {"finish", "the launch of fill writes it, the launch of clip"},
      {"polling", "clEnqueueReadBuffer is the program's command 2, in queue 2"},
      {"callback", "pass the first command's event to the second"},
      {"out-of-order", "the queue is out of order"},
      {"user-event", "the launch of fill writes it, the launch of fill writes it"},
      {"halves", "out[32]"},
      {"clipped-halves", "the launch of clip"},
      {"interleaved", "the launch of evens"},
      {"atomics", "the launch of count"},
      {"group-atomics", "the launch of add"},
      {"shared-input", "out[0]: the launch of twice writes it, the launch of twice reads it"},
      {"rectangles", "byte 15 of one buffer: clEnqueueWriteBufferRect writes it"},
      {"image-halves", "a pixel of to: the launch of paint writes it, clEnqueueReadImage reads it"},
      {"shared-stays-mapped", "while clEnqueueSVMMap has it mapped for writing"},
      {"staging", "host memory: clEnqueueReadBuffer writes it, clEnqueueWriteBuffer reads it"},
      {"maps", "clEnqueueMapBuffer reads it"},
      {"stays-mapped", "while clEnqueueMapBuffer has it mapped for reading"}};
  for (const auto& scenario : scenarios) {
    const Run racy({}, {host("queues"), scenario.first});
    const Run right({}, {host("queues"), scenario.first, "right"});
    INFO(scenario.first, "\n", racy.errors, right.errors);
    CHECK(racy.exitCode == 1);
    CHECK(racy.kinds == std::set<std::string>{"data-race"});
    CHECK(has(racy.errors, scenario.second));
    CHECK(right.exitCode == 0);
    CHECK(right.kinds.empty());
  }
}

TEST_CASE("a read or a map that the program does not wait for is not proved") {
  for (const char* scenario : {"hasty-read", "hasty-map"}) {
    const Run hasty({}, {host("queues"), scenario});
    hasty.expect(3, {"proved", "unknown"}, "and with the launch of fill before it");
    CHECK(hasty.kinds.contains("data-race"));
    Run({}, {host("queues"), scenario, "right"}).expect(0, {"proved"});
  }
}

TEST_CASE("a race that rests on contents that were not captured refutes nothing") {
  Run({"--max-capture", "0"}, {host("queues"), "clipped-halves"})
      .expect(3, {"proved", "unknown"}, "were not captured");
  Run({"--max-capture", "0"}, {host("queues"), "event"}).expect(1, {"proved", "refuted"});
}

TEST_CASE("a waiver of data races covers those between commands") {
  Run({"--allow", "data-race"}, {host("queues"), "event"})
      .expect(0, {"proved"}, "data-race is waived");
}

}  // namespace
}  // namespace clprove::test
