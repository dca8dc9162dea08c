#include <doctest/doctest.h>

#include <optional>

#include "device/features.hpp"
#include "fixture.hpp"
#include "support/error.hpp"
#include "support/process.hpp"

namespace clprove::device {
namespace {

using doctest::Contains;
using term::Op;
using term::Term;
using Status = plan::DeviceCheck::Status;

void expect(const Outcome& outcome, Status status, const std::string& detail = "") {
  INFO(outcome.check.detail);
  CHECK(outcome.check.status == status);
  CHECK(outcome.check.detail.find(detail) != std::string::npos);
  CHECK(outcome.findings.empty() == (status != Status::Mismatched));
  for (const plan::Finding& finding : outcome.findings)
    CHECK(finding.kind == plan::Kind::DeviceMismatch);
}

TEST_CASE("what a device does differently from the proof is a mismatch") {
  const auto outcomes = checkTexts({
      incrementFile("__requires(i < 16); printf(\"%d\\n\", in[i]); out[i] = in[i] + 1;"),
      incrementFile("out[i] = in[i] + (i != 5);"),
      incrementFile("out[i] = in[i] == INT_MAX ? 0 : in[i] + 1; if (in[i] == INT_MIN) out[i] = 0;"),
      incrementFile("if (i < 15) out[i] = in[i] + 1;"),
      incrementFile("out[i] = in[i] + 1; if (i == 0) out[17] = 0;"),
      incrementFile("out[i] = in[i] + 1; if (i == 3) ((global int*)in)[3] ^= 1;"),
  });
  expect(outcomes[0], Status::Matched);
  CHECK(outcomes[0].check.runs == 3);
  expect(outcomes[1], Status::Mismatched, "out[5]");
  expect(outcomes[2], Status::Mismatched);
  CHECK(outcomes[2].findings.at(0).notes.at(0).find("edge values") != std::string::npos);
  expect(outcomes[3], Status::Mismatched, "out[15]");
  expect(outcomes[4], Status::Mismatched, "outside a buffer: out[17]");
  expect(outcomes[5], Status::Mismatched, "never writes: in[3]");
}

TEST_CASE("the model's side is what the device must return") {
  HandProof proof(kInt, "out[i] = in[i];");
  proof.writes([&](std::uint64_t i) { return proof.in(i); });
  proof.claim(proof.out(2), proof.in(2), proof.terms.negate(proof.in(2)));
  expect(proof.check(), Status::Mismatched, "out[2]");
}

TEST_CASE("the host's sum of float results is held to a bound from the operations") {
  const auto sumOfThirds = [](const std::string& body) {
    HandProof proof(kFloat, body);
    term::Store& terms = proof.terms;
    const Term three = terms.constant(term::kF32, 0x40400000);
    Term actual = proof.out(0);
    Term kernel = terms.binary(Op::FDiv, proof.in(0), three);
    Term model = proof.in(0);
    for (std::uint64_t i = 1; i < HandProof::kCount; ++i) {
      actual = terms.binary(Op::FAdd, actual, proof.out(i));
      kernel = terms.binary(Op::FAdd, kernel, terms.binary(Op::FDiv, proof.in(i), three));
      model = terms.binary(Op::FAdd, model, proof.in(i));
    }
    proof.writes([](std::uint64_t) { return term::kNone; });
    proof.claim(actual, kernel, terms.binary(Op::FDiv, model, three));
    return proof.runFile();
  };
  const auto outcomes =
      checkTexts({sumOfThirds("out[i] = in[i] / 3.0f;"), sumOfThirds("out[i] = in[i] * 0.3333f;")});
  expect(outcomes[0], Status::Matched);
  expect(outcomes[1], Status::Mismatched, "a claim fails on what the device returned: total");
}

TEST_CASE("a result that the schedule decides is judged by its claims alone") {
  const auto tickets = [](const std::string& body, bool withClaim) {
    HandProof proof(kInt, body);
    term::Store& terms = proof.terms;
    const auto order = terms.addSymbol({"order", kInt, term::Symbol::Role::Choice, true});
    proof.writes([&](std::uint64_t i) { return terms.input(order, i); });
    if (withClaim)
      proof.claim(terms.compare(Op::Ne, proof.out(0), proof.out(1)),
                  terms.compare(Op::Ne, terms.input(order, 0), terms.input(order, 1)), term::kTrue);
    return proof.runFile();
  };
  const auto outcomes =
      checkTexts({tickets("out[i] = 15 - i;", true), tickets("out[i] = i / 2;", true),
                  tickets("out[i] = i / 2;", false)});
  expect(outcomes[0], Status::Matched);
  expect(outcomes[1], Status::Mismatched);
  expect(outcomes[2], Status::Skipped, "none was compared");
}

TEST_CASE("inputs meet the assumptions") {
  HandProof proof(kInt, "out[i] = in[0] == 77 ? in[i] : 0;");
  proof.writes([&](std::uint64_t i) { return proof.in(i); });
  proof.evidence.assumptions = {proof.terms.eq(proof.in(0), proof.terms.constant(term::kI32, 77))};
  expect(proof.check(), Status::Skipped, "no input that meets the assumptions");
  proof.proved.nearest = [&](term::Assignment wish) {
    wish.cells[{proof.plan.buffers[0].contents, 0}] = 77;
    return std::optional(wish);
  };
  expect(proof.check(), Status::Matched);
}

TEST_CASE("a device that takes another branch is refused") {
  HandProof proof(kInt, "#ifdef cl_khr_byte_addressable_store\nout[i] = in[i];\n#endif");
  proof.writes([&](std::uint64_t i) { return proof.in(i); });
  const auto preprocessWith = [&](const std::string& definition) {
    proof.proved.preprocess = [=](const Program& program) {
      return runProcess({.arguments = {"cpp", definition}, .input = program.text}).output;
    };
    return proof.check();
  };
  expect(preprocessWith("-Dcl_khr_byte_addressable_store"), Status::Matched);
  expect(preprocessWith("-Dother"), Status::Skipped, "another branch than the proof at k.cl:3");
}

TEST_CASE("includes and definitions travel with the file") {
  HandProof proof(kInt, "#include \"a.h\" // twice\r\n#include <a.h>\nout[i] = SAME(kept);");
  Program& program = proof.plan.programs[0];
  program.options = {"-Imy headers", "-DSAME(x)=( x )"};
  program.includes = {{"my headers/a.h", "#pragma once\n#include \"../b.h\""},
                      {"./b.h", "/*\n#error\n*/ int kept = in[i];"}};
  proof.writes([&](std::uint64_t i) { return proof.in(i); });
  expect(proof.check(), Status::Matched);
}

TEST_CASE("what a device lacks is a named skip") {
  HandProof proof(kInt, "");
  proof.evidence.dispatch.localSizes = {{65536, 1, 1}};
  proof.plan.launches[0].geometry.global = {65536, 1, 1};
  expect(proof.check(), Status::Skipped, "work-items, not 65536");

  const std::string log = "error: use of type 'double' requires cl_khr_fp64 support";
  const RunFile::Source source{.options = "-cl-std=CL1.2"};
  CHECK(explainBuildFailure({"cl_khr_icd"}, source, log) == "the device lacks doubles");
  CHECK(!explainBuildFailure({"cl_khr_fp64"}, source, log));
  expect(checkTexts({incrementFile("not OpenCL")})[0], Status::Failed, "compiler rejects");
}

TEST_CASE("a crash is reported against its file, and the others still run") {
  const auto outcomes = checkTexts(
      {incrementFile(), incrementFile("out[((ulong)1 << 44) + i] = 1;"), incrementFile()});
  expect(outcomes[0], Status::Matched);
  expect(outcomes[1], Status::Failed, "the runner crashed");
  expect(outcomes[2], Status::Matched);
}

TEST_CASE("a hang is reported") {
  RunnerOptions options = builtRunner();
  options.timeoutSeconds = 5;
  const std::string endless = "for (;;) ((volatile global int*)out)[i] = 0;";
  expect(checkTexts({incrementFile(endless)}, options)[0], Status::Failed, "the runner hung");
}

TEST_CASE("the runner's exit code is that of its worst file, and no device is an error") {
  const TemporaryDirectory folder;
  Command command{.arguments = {builtRunner().program, folder.path()}};
  CHECK(runProcess(command).exitCode == 2);
  writeFileAtomically(joinPath(folder.path(), "good.run.json"), incrementFile());
  CHECK(runProcess(command).exitCode == 0);
  writeFileAtomically(joinPath(folder.path(), "bad\x1b.run.json"), incrementFile("out[i] = 0;"));
  const Completion mixed = runProcess(command);
  CHECK(mixed.exitCode == 1);
  CHECK(mixed.output.c_str() == Contains(R"(bad\x1b.run.json)"));
  CHECK(mixed.output.c_str() == Contains("1 matched, 1 mismatched, 0 skipped, 0 failed"));

  command.environment = {"OCL_ICD_VENDORS=" + folder.path(), "CLPROVE_LIBCUDA=" + folder.path()};
  const Completion none = runProcess(command);
  CHECK(none.exitCode == 2);
  CHECK(none.errors.c_str() == Contains("there is no OpenCL device"));
}

TEST_CASE("a device is chosen by number, type or name") {
  const std::vector<Description> devices{{"pthread-haswell", "Portable", "cpu", "OpenCL 3.0 PoCL"},
                                         {"H100", "NVIDIA CUDA", "gpu", "OpenCL 3.0"}};
  CHECK(chooseDevice(devices, "") == 1);
  CHECK(chooseDevice(devices, "0") == 0);
  CHECK(chooseDevice(devices, "CPU") == 0);
  CHECK(chooseDevice(devices, "pocl") == 0);
  CHECK(chooseDevice(devices, "nvidia") == 1);
  CHECK_THROWS_WITH_AS(chooseDevice(devices, "3"), Contains("1: H100"), Error);
}

}  // namespace
}  // namespace clprove::device
