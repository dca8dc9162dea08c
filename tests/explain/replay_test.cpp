#include <doctest/doctest.h>

#include "cli/workspace.hpp"

using namespace clprove;

namespace {

/// The last work-item reads what the others write, unless `between` is a barrier.
std::string kernel(const std::string& between) {
  return R"(#include "size.h"
kernel void k(global const int *in, global int *out) {
  local int tmp[SIZE];
  tmp[get_local_id(0)] = in[get_global_id(0)];
  )" + between +
         R"(
  if (get_local_id(0) == SIZE - 1) out[0] = tmp[0] + tmp[1];
}
void reference(global const int *in, global int *out) { out[0] = in[0] + in[1]; }
)";
}

/// Holds a counterexample, saved.cex.json, and none of the files that it came from.
class Saved : public test::Workspace {
 public:
  explicit Saved(const std::string& source) {
    const test::Workspace origin;
    origin.write("k.cl", source);
    origin.write("size.h", "#define SIZE 4 // caf\xe9\n");
    REQUIRE(origin.check("k.cl --global 4 --local 4 --against reference --report-dir r").status ==
            1);
    text = readFile(findFiles(origin.path("r"), ".cex.json").back());
    write("saved.cex.json", text);
  }

  void expect(const std::string& flags, int status, const std::string& part) const {
    const Completion replay = run("replay saved.cex.json " + flags);
    const std::string printed = replay.output + replay.errors;
    INFO(printed);
    CHECK(replay.exitCode == status);
    CHECK(printed.find(part) != std::string::npos);
  }

  std::string text;
};

const std::string kBarrier = "barrier(CLK_LOCAL_MEM_FENCE);";

}  // namespace

TEST_CASE("a counterexample replays elsewhere, step by step, until the kernel is mended") {
  const Saved saved(kernel(""));
  saved.expect("", 1, "work-item 3 reads tmp[");
  saved.expect("", 1, "The fault shows: data-race.");
  saved.expect("--json -", 1, R"("kind": "data-race")");

  makeDirectories(saved.path("new"));
  saved.write("new/edited.cl", "\n" + kernel(""));
  saved.expect("--source new/edited.cl", 1, "new/edited.cl:7:");
  saved.write("new/edited.cl", kernel(kBarrier));
  saved.expect("--source new/edited.cl", 0, "This input passes.");
  saved.write("new/edited.cl", kernel("if (get_local_id(0) == 0) " + kBarrier));
  saved.expect("--source new/edited.cl", 1, "barrier-divergence");
  saved.write("size.h", "#error edited\n");
  saved.expect("--source size.h", 2, "edited");
}

TEST_CASE("an edited kernel must take the same parameters") {
  const Saved saved(kernel(""));
  const std::string reference = "\nvoid reference(global const int *in, global int *out) {}";
  for (const char* parameters : {"global int *in", "global int *in, int out",
                                 "global int *in, local int *out", "global int *a, int b, int c"}) {
    saved.write("k.cl", std::string("kernel void k(") + parameters + ") {}" + reference);
    saved.expect("--source k.cl", 2, "argument");
  }
}

TEST_CASE("a replay says whether the device showed the fault") {
  Saved(kernel(kBarrier + " if (get_local_id(0) == 3) tmp[1] = tmp[2];"))
      .expect("--device cpu", 1, "The device showed a fault");
  // The racing values are never used, so no device can show this race.
  Saved(kernel(kBarrier + " tmp[3] = get_local_id(0);"))
      .expect("--device cpu", 1, "The device did not show the fault.");
}

TEST_CASE("a damaged file is an error that names it") {
  const Saved saved(kernel(""));
  saved.write("saved.cex.json", saved.text.substr(0, 100));
  saved.expect("", 2, "cannot replay 'saved.cex.json': the JSON is cut short");
}
