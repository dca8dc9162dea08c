#include "run/run.hpp"

namespace clprove::test {
namespace {

TEST_CASE("launches that differ only in scalars are one check") {
  const Run run({}, {host("scalars"), "2000", "out[i] = in[(i + t) % 64] + square + time;"});
  run.expect(0, {"proved"}, "the 2000 launches that the program made, with t = 0..1999");
  CHECK(run.errors.size() < 1000);
  Run({}, {host("scalars"), "3", "out[i] = t;"}).expect(0, {"proved", "proved", "proved"});
}

TEST_CASE("values that lie between those of the launches raise no alarm") {
  for (const char* body : {"out[i] = in[4 * t + left - 400 + i];", "out[i + left % 4] = 0;",
                           "out[i] = in[square - t * t];", "out[i] = 100 / (square - 50);"}) {
    const Run run({}, {host("scalars"), "100", body});
    run.expect(0, {"proved"});
    CHECK(run.kinds.empty());
  }
}

TEST_CASE("one faulty launch among many is found, and replays") {
  const TemporaryDirectory folder;
  Run({"--report-dir", folder.path()}, {host("scalars"), "500", "out[i] = in[i + (t == 321)];"})
      .expect(1, {"refuted"}, "launch 322 of 500");
  CHECK(
      runProcess({{built("clprove"), "replay", joinPath(folder.path(), "k.cex.json")}}).exitCode ==
      1);
  Run({}, {host("scalars"), "500", "out[i] = in[time > 62.3f ? 64 : 0];"})
      .expect(1, {"refuted"}, "launch 500 of 500");
  Run({}, {host("scalars"), "1500", "out[i] = in[i + (t == 1400)];"})
      .expect(1, {"refuted"}, "launch 1401 of 1500");
}

TEST_CASE("a family rests on contents if any of its launches does") {
  for (const char* body : {"out[in[i]] = t;", "out[t == 40 ? in[i] : i] = t;"}) {
    const Words program{host("scalars"), "50", body};
    Run({}, program).expect(3, {"unknown"}, "--trust-contents in");
    Run({"--trust-contents", "in"}, program).expect(0, {"proved"}, "own contents are in in");
  }
}

TEST_CASE("a saved family has a line for each launch") {
  const TemporaryDirectory folder;
  Run({"--save", folder.path()}, {host("scalars"), "10", "out[i] = in[square - t * t];"})
      .expect(0, {"proved"});
  CHECK(has(runProcess({{built("clprove"), "check", folder.path()}}).output, "10 proved"));
}

}  // namespace
}  // namespace clprove::test
