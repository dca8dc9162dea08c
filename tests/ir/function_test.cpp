#include <doctest/doctest.h>

#include <stdexcept>

#include "ir/liveness.hpp"
#include "ir/print.hpp"
#include "ir/verify.hpp"

namespace clprove::ir {
namespace {

using term::kBool;
using term::kI32;

enum : Reg { kLimit, kIndex, kMore, kCounter, kZero, kOne };

/// `for (i = 0; i < limit; ++i) barrier(1);`
Function countingLoop() {
  Function function;
  function.name = "count";
  function.parameters = {{.name = "limit", .declaration = "int limit", .registers = {kLimit}}};
  function.registers = {{kI32}, {kI32}, {kBool}, {kI32}, {kI32, 0}, {kI32, 1}};
  function.sites.emplace_back();
  function.loops = {{2, kCounter}};
  function.code = {{.opcode = Opcode::Move, .result = kIndex, .operands = {kZero}, .type = kI32},
                   {.opcode = Opcode::Move, .result = kCounter, .operands = {kZero}, .type = kI32},
                   {.opcode = Opcode::Compute,
                    .result = kMore,
                    .operands = {kIndex, kLimit},
                    .op = term::Op::Slt},
                   {.opcode = Opcode::Branch, .operands = {kMore}, .target = 4, .otherwise = 8},
                   {.opcode = Opcode::Barrier, .operands = {kOne}, .iterations = {0}},
                   {.opcode = Opcode::Compute,
                    .result = kIndex,
                    .operands = {kIndex, kOne},
                    .type = kI32,
                    .op = term::Op::Add,
                    .noSignedWrap = true},
                   {.opcode = Opcode::Move, .result = kCounter, .operands = {kIndex}, .type = kI32},
                   {.opcode = Opcode::Jump, .target = 2},
                   {.opcode = Opcode::Return}};
  return function;
}

TEST_CASE("liveness follows back edges and counts the counters of a barrier") {
  const Function function = countingLoop();
  Liveness liveness(function);
  CHECK(liveness.before(0) == std::vector<Reg>{kLimit});
  CHECK(liveness.before(3) == std::vector<Reg>{kLimit, kIndex, kMore, kCounter});
  CHECK(liveness.before(4) == std::vector<Reg>{kLimit, kIndex, kCounter});
  CHECK(liveness.before(5) == std::vector<Reg>{kLimit, kIndex});
  CHECK(liveness.before(8).empty());
}

TEST_CASE("instructions print on one line") {
  const Function function = countingLoop();
  CHECK(print(function, function.code[3]) == "branch r2 @4 else @8");
  CHECK(print(function, function.code[4]) == "barrier.group 1 iteration r3");
  CHECK(print(function, function.code[5]) == "r1 = add.nsw i32 r1, 1");
}

TEST_CASE("the verifier refuses each broken invariant") {
  Function function = countingLoop();
  CHECK_NOTHROW(verify(function));
  std::vector<Instruction>& code = function.code;
  SUBCASE("read before write") { code[0].operands = {kCounter}; }
  SUBCASE("parameter written") { code[6].result = kLimit; }
  SUBCASE("operand type") { code[5].operands[1] = kMore; }
  SUBCASE("backward branch") { code[3].otherwise = 2; }
  SUBCASE("crossing loops") { code[5] = {.opcode = Opcode::Jump, .target = 1}; }
  SUBCASE("early return") { code[6] = {.opcode = Opcode::Return}; }
  SUBCASE("missing loop") { function.loops.clear(); }
  CHECK_THROWS_AS(verify(function), std::logic_error);
}

}  // namespace
}  // namespace clprove::ir
