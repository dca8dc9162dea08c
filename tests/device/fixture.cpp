#include "fixture.hpp"

#include <doctest/doctest.h>

#include <cstdlib>

namespace clprove::device {

HandProof::HandProof(term::Scalar scalar, const std::string& body) {
  using Role = term::Symbol::Role;
  const std::string type = scalar.type.isFloat() ? "float" : "int";
  plan.name = "k";
  plan.programs.push_back({.path = "k.cl",
                           .text = "kernel void k(global const " + type + "* in, global " + type +
                                   "* out) {\n  size_t i = get_global_id(0);\n" + body + "\n}\n"});
  for (const auto& [name, role] : {std::pair{"in", Role::Input}, {"out", Role::Uninitialized}}) {
    plan.buffers.push_back({name, term::Layout::of(scalar, type), term::kNone,
                            terms.addSymbol({name, scalar, role, true})});
    evidence.bufferBytes.push_back(kCount * scalar.type.bytes());
  }
  plan.launches.push_back({.function = "k",
                           .geometry = {.global = {kCount, 1, 1}},
                           .arguments = {plan::BufferArgument{0}, plan::BufferArgument{1}}});
  plan.snapshots.push_back({terms.addSymbol({"out", scalar, Role::Snapshot, true}), 1, 0});
  evidence.dispatch.localSizes = {{kCount, 1, 1}};
}

void HandProof::writes(const std::function<term::Term(std::uint64_t)>& value) {
  for (std::uint64_t i = 0; i < kCount; ++i) evidence.cells.push_back({1, i, value(i)});
}

void HandProof::claim(term::Term actual, term::Term kernel, term::Term model) {
  plan.claims.push_back({actual, model, true, "total"});
  evidence.claimed.push_back(kernel);
}

std::string HandProof::runFile() const { return exportRunFile(proved); }

Outcome HandProof::check() const { return checkTexts({runFile()})[0]; }

std::string incrementFile(const std::string& body) {
  HandProof proof(kInt, body);
  proof.writes([&](std::uint64_t i) {
    return proof.terms.binary(term::Op::Add, proof.in(i), proof.terms.constant(term::kI32, 1));
  });
  return proof.runFile();
}

RunnerOptions builtRunner() {
  const char* folder = std::getenv("CLPROVE_BIN_DIR");
  REQUIRE(folder != nullptr);
  return {.program = joinPath(folder, "clprove-runner")};
}

std::vector<Outcome> checkTexts(const std::vector<std::string>& texts,
                                const RunnerOptions& options) {
  const TemporaryDirectory folder;
  std::vector<std::string> paths;
  for (const std::string& text : texts) {
    paths.push_back(joinPath(folder.path(), std::to_string(paths.size()) + ".run.json"));
    writeFileAtomically(paths.back(), text);
  }
  return checkOnDevice(paths, options);
}

}  // namespace clprove::device
