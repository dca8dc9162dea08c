#include <doctest/doctest.h>

#include "frontend/fixture.hpp"
#include "ir/print.hpp"

namespace clprove::test {
namespace {

using ir::Opcode;

TEST_CASE("a pointer that stays in one object names it by a constant") {
  const ir::Function function = lowered(R"(
    typedef struct { global int* data; int stride; } View;
    global int* row(View view, int y) { return view.data + y * view.stride; }
    kernel void k(global int* o, int n) {
      View view = {o, n};
      for (int y = 0; y < n; y++)
        for (global int* p = row(view, y); p != row(view, y + 1); p++) *p = y;
    })");
  INFO(ir::print(function));
  for (const ir::Instruction& in : function.code) {
    if (in.opcode == Opcode::Store) CHECK(function.registers[in.operands[0]].constant == 1);
  }
  CHECK(count(function, Opcode::Store) == 1);
}

TEST_CASE("variables whose address is taken end in registers") {
  const Run run(R"(
    int a = n, b = 2; swap(&a, &b);
    union { int i; float f; } u; u.f = 1.0f;
    Pair p = {a, b}, q = flip(p);
    o[0] = q.x + u.i;)",
                5, R"(
    typedef struct { int x, y; } Pair;
    Pair flip(Pair p) { Pair r = {p.y, p.x}; return r; }
    void swap(int* a, int* b) { int t = *a; *a = *b; *b = t; })");
  INFO(ir::print(run.function));
  CHECK(run.out(1) == Ints{0x3F800005});
  CHECK(run.function.code.size() == 3);
}

TEST_CASE("conditions and early exits branch directly") {
  const ir::Function function = lowered(R"(
    bool inside(int i, int n) { if (i < 0) return false; return i < n; }
    kernel void k(global int* o, int n) {
      for (int i = n / 2; inside(i, n) && o[i] != 0; i++) { int v = o[i]; if (v > 9) break; o[i] = 0; }
    })");
  INFO(ir::print(function));
  CHECK(count(function, Opcode::Branch) == 4);
  CHECK(count(function, Opcode::Move) == 0);
}

TEST_CASE("invariants leave a loop, but not what may then fault or overflow for the first time") {
  const auto isHoisted = [](const std::string& loop, term::Op op) {
    const ir::Function function =
        lowered("kernel void k(global int* o, int a, int b) {" + loop + "}");
    const auto positionOf = [&](term::Op wanted) {
      return std::find_if(function.code.begin(), function.code.end(),
                          [&](const ir::Instruction& in) { return in.op == wanted; });
    };
    REQUIRE(positionOf(op) != function.code.end());
    return positionOf(op) < positionOf(term::Op::Slt);
  };
  CHECK(isHoisted("for (int i = 0; i < a; i++) if (o[i]) o[i] = (uint)a * b;", term::Op::Mul));
  CHECK(isHoisted("for (int i = 0; i < 8; i++) o[a * b + i] = 1;", term::Op::Mul));
  CHECK(!isHoisted("for (int i = 0; i < a; i++) o[a * b + i] = 1;", term::Op::Mul));
  CHECK(!isHoisted("for (int i = 0; i < 8; i++) { if (a == b) break; o[a * b] = 1; }",
                   term::Op::Mul));
  CHECK(!isHoisted("for (int i = 0; i < 8; i++) o[i] = a / b;", term::Op::SDiv));
}

TEST_CASE("a lane of an element of an array of vectors needs no test of its alignment") {
  const ir::Function function = lowered(
      "typedef struct { int tag; float4 v[2]; } S;"
      "kernel void k(global S* s, global float4* p, int i) { p[i].y = s[i].v[i].z + s[i].v[1].w; "
      "}");
  CHECK(count(function, Opcode::Branch) == 0);
}

TEST_CASE("a choice between float vectors is a choice between floats") {
  const ir::Function function =
      lowered("kernel void k(global float2* p) { p[0] = p[1] < p[2] ? p[1] : (float2)(0); }");
  for (const ir::Instruction& in : function.code) CHECK(in.op != term::Op::Bitcast);
}

TEST_CASE("the bounds on a formula's error are left out unless safety can rest on them") {
  const auto hasBounds = [](const std::string& statement) {
    const ir::Function function = lowered(
        "kernel void k(global float* o, float4 v) { float x = dot(v, v);" + statement + "}");
    const bool confines =
        std::any_of(function.code.begin(), function.code.end(),
                    [](const ir::Instruction& in) { return in.op == term::Op::FMin; });
    CHECK(confines == !function.assumptions.empty());
    return confines;
  };
  CHECK(!hasBounds("if (x > 4) o[0] = x;"));
  CHECK(hasBounds("int i = x / 2; o[i] = 1;"));
  CHECK(hasBounds("o[0] = 7 / (int)x;"));
  CHECK(hasBounds("__assert(x < 9);"));
}

TEST_CASE("rounding and overflow are not folded away") {
  CHECK(count(Run("float a = 1, b = 3; *(global float*)o = a / b;").function, Opcode::Compute) ==
        1);
  CHECK(count(Run("int a = INT_MAX; o[0] = a + 1;").function, Opcode::Compute) == 1);
  CHECK(count(Run("int a = INT_MAX; o[0] = a - 1;").function, Opcode::Compute) == 0);
}

}  // namespace
}  // namespace clprove::test
