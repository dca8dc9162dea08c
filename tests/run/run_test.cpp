#include "run/run.hpp"

namespace clprove::test {
namespace {

TEST_CASE("identical launches of an embedded kernel are proved once, and the output is kept") {
  const Run run({}, {host("embedded")});
  run.expect(0, {"proved"}, "\"matched\"");
  CHECK(run.output == "42\n");
}

TEST_CASE("a report on standard output has it to itself") {
  const Completion run =
      runProcess({{built("clprove"), "run", "--json", "-", "--", host("embedded")}});
  CHECK(nlohmann::json::parse(run.output)["verdict"] == "proved");
  CHECK(has(run.errors, "42\n"));
}

TEST_CASE("a kernel from a file is checked with its options, includes and the device's macros") {
  const KernelFile file("c[i + SHIFT] = a[i];",
                        "#include \"shift.h\"\n#ifndef POCL_DEVICE_ADDRESS_BITS\n#error\n#endif\n");
  const std::string header = joinPath(file.folder.path(), "shift.h");
  const auto runWith = [&](const std::string& definition) {
    writeFileAtomically(header, "#define SHIFT (BY - 1)\n");
    return Run({}, {"sh", "-c", R"("$0" "$1" "$2" 1 && rm "$3")", host("from_file"), file.path,
                    definition + " -I " + file.folder.path(), header});
  };
  runWith("-D BY=1").expect(0, {"proved"});
  const Run faulty = runWith("-D BY=2");
  faulty.expect(1, {"refuted"}, "my kernel.cl:7");
  CHECK(faulty.kinds.contains("out-of-bounds"));
}

TEST_CASE("a device's macro is known also where another macro leads to it") {
  const auto expectFault = [](const std::string& preamble, const std::string& options) {
    const KernelFile file("#if BITS > 0\nc[i + 1] = 0;\n#endif", preamble);
    Run({}, {host("from_file"), file.path, options, "1"}).expect(1, {"refuted"}, "out-of-bounds");
  };
  expectFault("#define BITS WIDTH\n#define WIDTH POCL_DEVICE_ADDRESS_BITS\n", "");
  expectFault("", "-DBITS=POCL_DEVICE_ADDRESS_BITS");
  expectFault("#define OF(x) POCL_DEVICE_##x\n#define BITS OF(ADDRESS_BITS)\n", "");
}

TEST_CASE("a header is the one that the driver took, whatever lies beside the kernel") {
  const KernelFile file("c[i + SHIFT] = a[i];", "#include \"shift.h\"\n");
  const TemporaryDirectory listed;
  const TemporaryDirectory working;
  const auto define = [](const TemporaryDirectory& folder, const std::string& shift) {
    writeFileAtomically(joinPath(folder.path(), "shift.h"), "#define SHIFT " + shift + "\n");
  };
  const auto run = [&] {
    return Run({"--max-capture", "0"},
               {"sh", "-c", R"(cd "$3" && "$0" "$1" "-I $2" 1)", host("from_file"), file.path,
                listed.path(), working.path()});
  };
  define(file.folder, "0");
  define(listed, "1");
  run().expect(1, {"refuted"}, "out-of-bounds");
  define(listed, "0");
  define(working, "1");
  run().expect(1, {"refuted"}, "out-of-bounds");
}

TEST_CASE("a counterexample replays elsewhere, with the header that the program removed") {
  const KernelFile file("c[i / SHARE] = a[i];", "#include \"share.h\"\n");
  writeFileAtomically(joinPath(file.folder.path(), "share.h"), "#define SHARE 2\n");
  const TemporaryDirectory elsewhere;
  const Completion run = runProcess(
      {.arguments = {built("clprove"), "run", "--report-dir", elsewhere.path(), "--", "sh", "-c",
                     R"("$0" "my kernel.cl" "" 1 && rm share.h)", host("from_file")},
       .directory = file.folder.path()});
  REQUIRE_MESSAGE(run.exitCode == 1, run.errors);
  const auto replay = [&](const Words& flags) {
    Command command{.arguments = {built("clprove"), "replay", "k.cex.json"},
                    .directory = elsewhere.path()};
    command.arguments.insert(command.arguments.end(), flags.begin(), flags.end());
    return runProcess(command).output;
  };
  CHECK(has(replay({}), "The fault shows: data-race."));
  CHECK(has(replay({"--device", "cpu"}), "The device did not show the fault."));
  writeFileAtomically(joinPath(elsewhere.path(), "share.h"), "#define SHARE 1\n");
  CHECK(has(replay({"--source", "share.h"}), "This input passes."));
}

TEST_CASE("each device has the options that it was built with") {
  // PoCL forgets the first build and aborts at the launch, which is on record by then.
  const Run run({"--max-capture", "0"}, {host("habits"), "builds-for-each"},
                {"POCL_DEVICES=pthread pthread"});
  CHECK(run.kinds.contains("data-race"));
}

TEST_CASE("a program that wants a GPU gets the CPU") {
  const bool hasGpu = runProcess({{host("wants_gpu")}}).succeeded();
  const Run run({}, {host("wants_gpu")});
  run.expect(0, {"proved"});
  CHECK(has(run.errors, "offered the CPU") != hasGpu);
}

TEST_CASE("a race that the program's own test misses is refuted") {
  const Run run({}, {host("racy")});
  CHECK(run.output == "passed\n");
  run.expect(1, {"refuted"});
  CHECK(run.kinds.contains("data-race"));
}

TEST_CASE(
    "a kernel that is safe only for its program's indices is unknown until they are trusted") {
  const KernelFile file("c[i] = b[a[i] / 2];");
  const Words program{host("from_file"), file.path, "", "1", "2"};
  const Run open({}, program);
  open.expect(3, {"unknown"}, "--trust-contents a");
  CHECK(open.kinds.contains("out-of-bounds"));
  Run({"--trust-contents", "b"}, program).expect(3, {"unknown"});
  for (const char* name : {"a", "all"}) {
    const Run trusting({"--trust-contents", name}, program);
    trusting.expect(0, {"proved"}, "own contents are in a");
    CHECK(!has(trusting.report, "own contents are in b"));
  }
  Run({"--trust-contents", "all", "--max-capture", "0"}, program)
      .expect(3, {"unknown"}, "were not captured");
}

TEST_CASE("trust covers every repeat of a launch") {
  const KernelFile file("c[a[i]] = b[i];");
  const Run run({"--trust-contents", "a"}, {host("from_file"), file.path, "", "1", "0"});
  run.expect(1, {"refuted"});
  CHECK(run.kinds.contains("data-race"));
}

TEST_CASE("a device that computes something else is caught, unless the cap says otherwise") {
  const Words faulty{"OPENCL_LAYERS=" + host("libfaulty_compiler.so")};
  const Run run({}, {host("embedded")}, faulty);
  run.expect(1, {"refuted"}, "out[1] is 3, not 2");
  CHECK(run.kinds.contains("device-mismatch"));
  Run({"--max-capture", "0"}, {host("embedded")}, faulty).expect(0, {"proved"}, "cap of 0 MiB");
  const Run proofOnly({"--device", "none"}, {host("embedded")}, faulty);
  proofOnly.expect(0, {"proved"});
  CHECK(!has(proofOnly.errors, "device:"));
}

TEST_CASE("saved launches are checks of their own") {
  const KernelFile file("c[i] = b[a[i] * N];");
  const std::string saved = joinPath(file.folder.path(), "saved");
  const Words check{built("clprove"), "check", saved};
  Run({"--save", saved, "--trust-contents", "all"}, {host("from_file"), file.path, "-DN=1", "1"})
      .expect(0, {"proved"});
  CHECK(runProcess({check}).exitCode == 0);
  Run({"--save", saved}, {host("racy")}).expect(1, {"refuted"});
  CHECK(runProcess({check}).exitCode == 1);
}

TEST_CASE("a saved launch neither replaces its source nor takes over its check lines") {
  const KernelFile file("c[i] = a[i];", "//check : --global 128 --buffer c=1\n");
  const std::string source = joinPath(file.folder.path(), "k.cl");
  writeFileAtomically(source, readFile(file.path));
  Run({"--save", file.folder.path()}, {host("from_file"), source, "", "1"}).expect(0, {"proved"});
  CHECK(readFile(source) == readFile(file.path));
  const std::string saved = joinPath(file.folder.path(), "k.saved.cl");
  CHECK(runProcess({{built("clprove"), "check", saved}}).exitCode == 0);
}

TEST_CASE("--kernel filters, and checking nothing is an error") {
  const Words both{"sh", "-c", R"("$0" && "$1")", host("racy"), host("embedded")};
  Run({"--kernel", "tw*"}, both).expect(0, {"proved"});
  Run({"--kernel", "other"}, both).expect(2, {"error"}, "pairs, twice");
  Run({}, {"true"}).expect(2, {"error"}, "launched no kernel");
  Run({}, {host("missing")}).expect(2, {"error"}, "cannot run");
}

TEST_CASE("a program that fails is an error, and what it launched is still checked") {
  Run({}, {host("habits"), "crashes"}).expect(2, {"proved", "error"}, "signal 9");
  Run({}, {"sh", "-c", R"("$0"; exit 7)", host("embedded")})
      .expect(2, {"proved", "error"}, "exit status 7");
}

TEST_CASE("a failed build is reported even if the program ignores it") {
  const Run run({}, {host("habits"), "ignores-build-failure"});
  run.expect(2, {"error", "error"}, "undeclared identifier 'missing'");
  CHECK(run.kinds.contains("build-error"));
}

TEST_CASE("a binary is known only to the run that built it") {
  const TemporaryDirectory folder;
  const std::string binary = joinPath(folder.path(), "binary");
  Run({},
      {"sh", "-c", R"("$0" saves-binary "$1" && "$0" loads-binary "$1")", host("habits"), binary})
      .expect(0, {"proved"});
  Run({}, {host("habits"), "loads-binary", binary}).expect(3, {"unknown"}, "from a binary");
}

TEST_CASE("--rebuild has a program with a cache of binaries build from source") {
  const TemporaryDirectory folder;
  const Words program{host("habits"), "caches", joinPath(folder.path(), "binary")};
  Run({}, program).expect(0, {"proved"});
  Run({}, program).expect(3, {"unknown"}, "--rebuild");
  Run({"--rebuild"}, program).expect(0, {"proved"});
  const Run switches({}, {"sh", "-c", "echo $OPENCV_OPENCL_CACHE_ENABLE $PYOPENCL_NO_CACHE"});
  CHECK(switches.output == "0 1\n");
}

TEST_CASE("units that are compiled apart keep their own macros") {
  Run({}, {host("habits"), "links"}).expect(0, {"proved"}, "\"matched\"");
}

TEST_CASE("buffers alias exactly where the program's do") {
  Run({}, {host("habits"), "aliases"}).expect(1, {"proved", "proved", "refuted"}, "data-race");
}

TEST_CASE("threads and user events do not disturb the capture") {
  Run({}, {host("habits"), "threads"}).expect(0, {"proved"});
  Run({}, {host("habits"), "gates"}).expect(0, {"proved"}, "user event");
}

}  // namespace
}  // namespace clprove::test
