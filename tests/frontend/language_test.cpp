#include <doctest/doctest.h>

#include "frontend/fixture.hpp"

namespace clprove::test {
namespace {

TEST_CASE("integer rules are those of OpenCL C") {
  const Run run(R"(
    char c = n;
    o[0] = c; o[1] = (uchar)c; o[2] = 1 << n; o[3] = -n / 7; o[4] = -n % 7;
    o[5] = ((char4)(1) << (char4)(n)).x; o[6] = (uint)-n >> 28; o[7] = (long)n * n * n * n * n >> 32;
    bool b = n; o[8] = b + !b + (n > 3 && n < 1000);)",
                201);
  CHECK(run.out(9) == Ints{-55, 201, 512, -28, -5, 2, 15, 76, 2});
}

TEST_CASE("long long has 128 bits, in registers, memory and tables") {
  const Run run(R"(
    unsigned long long a[2] = {n, -n}, big = t[n & 1];
    o[0] = a[n & 1] >> 100; o[1] = big >> 64; o[2] = big; o[3] = sizeof big;
    switch (big) { case 5: o[4] = 1; break; case (7ULL << 64) + 5: o[4] = 2; }
    o[5] = twice(big) >> 65; o[6] = (unsigned long long)(o + 2) - (unsigned long long)o;)",
                3,
                "constant unsigned long long t[2] = {1, (7ULL << 64) + 5};"
                "long long twice(long long x) { return x + x; }");
  CHECK(run.out(7) == Ints{0xFFFFFFF, 7, 5, 16, 2, 7, 8});
  CHECK(Run("o[0] = 5LL / n;").state.fault == "division-by-zero");
}

TEST_CASE("float comparisons know NaN, and casts truncate") {
  const Run run(R"(
    float x = as_float(n), y = -2.75f + (n & 1);
    o[0] = x < 1; o[1] = x >= 1; o[2] = x != x; o[3] = !(x == x); o[4] = !x; o[5] = y;
    o[6] = (double)y * 4;)",
                0x7FC00000);
  CHECK(run.out(7) == Ints{0, 0, 1, 1, 0, -2, -11});
}

TEST_CASE("vectors: swizzles, comparisons, choices and reinterpretation") {
  const Run run(R"(
    int4 v = (int4)(n, 2, (int2)(3, 4));
    v.wx = v.xy; v.lo += 10;
    int4 c = v > 5 ? v : -v;
    vstore4(c, 0, o);
    o[4] = (v == 12).y; o[5] = as_int(as_uchar4(0x01020300 + n).wzyx);
    o[6] = as_long(v.hi) >> 32; o[7] = v[n + 1]; v[n] = 9; o[8] = v.y;
    int3 t = v.xyz; o[9] = t.z + sizeof t;)",
                1);
  CHECK(run.out(10) == Ints{12, 12, -3, -1, -1, 0x01030201, 1, 3, 9, 19});
}

TEST_CASE("structs are passed and returned by value, and unions share bytes") {
  const Run run(R"(
    S a = {1, {2, 3}, 4}, b = bump(a, n), zero = {0};
    union { uint word; uchar bytes[4]; float real; } u = {0x3F800000};
    o[0] = a.v[1]; o[1] = b.v[1]; o[2] = b.c + b.l + zero.v[1]; o[3] = u.bytes[3]; o[4] = u.real;)",
                5,
                "typedef struct { char c; int v[2]; long l; } S;"
                "S bump(S s, int by) { s.v[1] += by; return s; }");
  CHECK(run.out(5) == Ints{3, 8, 5, 0x3F, 1});
}

TEST_CASE("pointers compare, subtract, and survive memory and integers") {
  const Run run(R"(
    int a[4] = {1, 2, 3, 4}, b[2] = {5, 6};
    int* rows[2] = {a, b};
    int *p = rows[n] + 1, *none = 0;
    o[0] = *p; o[1] = &a[3] - &a[n]; o[2] = p == b + 1; o[3] = p == a + 1; o[4] = !none + (p != 0);
    for (int* q = a; q < a + 4; ++q) o[5] += *q;
    o[6] = *(int*)((size_t)a + 8 * n);)",
                1);
  CHECK(run.out(7) == Ints{6, 2, 1, 0, 2, 10, 3});
}

TEST_CASE("constant tables hold numbers, structs and addresses") {
  const Run run(
      "o[0] = grid[n][1]; o[1] = items[n].weight; o[2] = *items[n].cell; o[3] = words[n][1];", 1,
      R"(
    constant short grid[2][2] = {{1, 2}, {3, -4}};
    constant struct { char tag; float weight; constant short* cell; } items[] =
        {{1, 2.5f, 0}, {2, 7.5f, &grid[1][0]}};
    constant char* constant words[] = {"ab", "cd"};)");
  CHECK(run.out(4) == Ints{-4, 7, 3, 'd'});
}

TEST_CASE("generic pointers and program-scope variables") {
  const Run run(
      "int x = 1; local int y; y = 2; add(&x); add(&y); add(o); o[1] = x; o[2] = y; o[3] = total;",
      0, "global int total = 10; void add(int* p) { *p += total++; }", {"-cl-std=CL2.0"});
  CHECK(run.out(4) == Ints{12, 11, 13, 13});
}

TEST_CASE("switch, goto and a jump into a loop") {
  const std::string body = R"(
    int i = 0;
    switch (n) { case 0: o[0] += 1; case 1: o[0] += 2; break; case 7: goto inside; default: return; }
    for (; i < 3; ++i) { o[1] += 10; inside: if (i == 1) continue; o[1] += 1; })";
  CHECK(Run(body, 0).out(2) == Ints{3, 32});
  CHECK(Run(body, 7).out(2) == Ints{0, 22});
  CHECK(Run(body, 2).out(2) == Ints{0, 0});
}

TEST_CASE("an access to some lanes touches only those") {
  const Run run(R"(
    global int4* p = (global int4*)o;
    p[0].y = 1; p[1].xz = (int2)(2, 3); p[2].w += p[0].y; p[3][n] = p[1][n];
    int3 t = *(global int3*)p;)",
                2);
  CHECK(run.state.trace == Strings{"write o+4:4", "write o+16:4", "write o+24:4", "read o+4:4",
                                   "read o+44:4", "write o+44:4", "read o+24:4", "write o+56:4",
                                   "read o+0:4", "read o+4:4", "read o+8:4"});
  CHECK(Run("global int2* p = (global int2*)o; int2 v = *p; v.x = 1; *p = v;").state.trace ==
        Strings{"read o+0:4", "read o+4:4", "write o+0:4", "write o+4:4"});
}

TEST_CASE("a barrier lists the source loops around it, also on the way out of them") {
  CHECK(Run("for (int i = 0; i < 2; i++) for (int j = 0; j <= i; j++) sync();", 0,
            "void sync() { barrier(1); }")
            .state.trace == Strings{"barrier 0 0", "barrier 1 0", "barrier 1 1"});
  CHECK(
      Run("for (int i = 0;; i++) if (i == n) { barrier(1); break; } barrier(1);", 3).state.trace ==
      Strings{"barrier 3", "barrier"});
  CHECK(Run("while (1) { if (n--) continue; barrier(1); break; }", 2).state.trace ==
        Strings{"barrier 2"});
  CHECK(Run("again: barrier(1); if (n--) goto again;", 1).state.trace ==
        Strings{"barrier 0", "barrier 1"});
}

TEST_CASE("faults that LLVM's passes would delete are kept") {
  const auto faultOf = [](const std::string& body, const std::string& before = {}) {
    return Run(body, 0, before).state.fault;
  };
  CHECK(faultOf("int x; if (n) x = 5; o[0] = x;") == "uninitialized");
  CHECK(faultOf("for (int i = 0; i < 2; i++) { int x; if (!i) x = 1; o[i] = x; }") ==
        "uninitialized");
  CHECK(faultOf("for (int i = 0; i < 2; i++) { int x[2]; if (!i) x[n] = 1; o[i] = x[n]; }") ==
        "uninitialized");
  CHECK(faultOf("int i = 0; again: { int x; if (!i) x = 1; o[i] = x; } if (!i++) goto again;") ==
        "uninitialized");
  CHECK(faultOf("int x; if (x) {}") == "uninitialized");
  CHECK(faultOf("int x; o[0] = x - x;") == "uninitialized");
  CHECK(faultOf("o[0] = f(n);", "int f(int a) { if (a) return 1; }") == "uninitialized");
  CHECK(faultOf("o[0] = *f();", "int* f() { int x = 1; int* p = &x; return p; }") ==
        "uninitialized");
  CHECK(faultOf("o[0] = *f();", "int* f() { int x = 1; return &x; }") == "uninitialized");
  CHECK(faultOf("o[0] = *f(1);", "int* f(int a) { return &a; }") == "uninitialized");
  CHECK(faultOf("int a[2]; a[2] = 1;") == "out-of-bounds");
  CHECK(faultOf("local int a[4][4]; a[0][n + 4] = 1;") == "out-of-bounds");
  CHECK(faultOf("global struct { int a[2], b; }* s = (global void*)o; s->a[2] = 1;") ==
        "out-of-bounds");
  CHECK(faultOf("int a[2][2], *flat = a[0]; flat[3] = 1; (&a[0][0])[2] = (&a[0][2])[1];").empty());
  CHECK(faultOf("global struct { int size, a[1]; }* s = (global void*)o; s->a[5] = 1;").empty());
  CHECK(faultOf("int unused = o[-1];") == "out-of-bounds");
  CHECK(faultOf("int4 v = 0; v[n + 4] = 1;") == "out-of-bounds");
  CHECK(faultOf("o[0] = ((global int4*)o)[0][n + 4];") == "out-of-bounds");
  CHECK(faultOf("o[0] = t[2];", "constant int t[2] = {1, 2};") == "out-of-bounds");
  CHECK(faultOf("*(global int4*)(o + 1) = 0;") == "misaligned");
  CHECK(faultOf("int unused = 1 / n;") == "division-by-zero");
  CHECK(faultOf("o[0] = 1 / 0;") == "division-by-zero");
  CHECK(faultOf("int x, y = x; int4 v; v.x = 1; o[0] = v.x;").empty());
}

TEST_CASE("a pointer loses its value with the variable that it points to") {
  const auto faultOf = [](const std::string& body, int n = 0, const std::string& before = {}) {
    return Run(body, n, "typedef struct { int* p; } Box;" + before).state.fault;
  };
  for (const char* body : {
           "int* p; { int x; p = &x; } *p = 1;",
           "int* p; { int a[2]; p = a + n; } p[1] = 1; o[0] = p[1];",
           "int y, *p = &y; if (!n) { int x; p = &x; } *p = 1;",
           "int* p; for (int i = 0; i < 2; i++) { int x; if (i) *p = 1; p = &x; }",
           "int* p; for (;;) { int x; p = &x; if (!n) break; } *p = 1;",
           "Box b; { int x; b.p = &x; } *b.p = 1;",
           "Box b[2]; { int x; b[n].p = &x; } *b[n].p = 1;",
           "Box b; int* p; { int x; b.p = &x; p = b.p; } *p = 1;",
           "size_t bits; { int x; bits = (size_t)&x; } *(int*)bits = 1;",
           "*({ int x; &x; }) = 1;",
       }) {
    CHECK_MESSAGE(faultOf(body) == "uninitialized", std::string(body));
  }
  CHECK(faultOf("*f() = 1;", 0, "int* f() { int x; return &x; }") == "uninitialized");
  CHECK(faultOf("*f(1) = 1;", 0, "int* f(int a) { return &a; }") == "uninitialized");
  CHECK(faultOf("Box b; *f(b) = 0;", 0, "int** f(Box b) { return &b.p; }") == "uninitialized");
  CHECK(faultOf("int* p; f(&p); *p = 1;", 0, "void f(int** p) { int x; *p = &x; }") ==
        "uninitialized");

  CHECK(faultOf("int y, *p = &y; if (!n) { int x; p = &x; } *p = 1;", 1).empty());
  CHECK(faultOf("int y, *p; { int x; p = &x; } int* q = p; p = &y; *p = 1;").empty());
  CHECK(faultOf("Box b[2]; for (int i = 0; i < 2; i++) { int x; b[n].p = &x; *b[n].p = 1; }")
            .empty());
  CHECK(faultOf("Box b; for (int i = 0; i < 2; i++) f(b);", 0,
                "void f(Box b) { Box c[1] = {{(int*)&b}}; *c[0].p = 1; }")
            .empty());
}

TEST_CASE("subscripts are checked where Clang folds them, and where a built-in accesses them") {
  const auto faultOf = [](const std::string& statement) {
    return Run("local int a[4][4], c[2][2][2]; local S s[3]; int own[2][2];" + statement, 0,
               "typedef struct { int a[2], b; } S; void take(S s) {}"
               "constant int t[2][2] = {{1, 2}, {3, 4}}, sparse[2][16] = {{1}, {2}};")
        .state.fault;
  };
  for (const char* statement : {"a[0][5] = 1;",
                                "a[0][4] += 1;",
                                "a[1][-1] = 1;",
                                "a[0][(uchar)4] = 1;",
                                "o[0] = t[0][2];",
                                "s[1].a[2] = 1;",
                                "c[0][2][0] = 1;",
                                "c[0][2][n] = 1;",
                                "c[0][2][n ? 1 : o[0]] = 1;",
                                "const int k = 5; a[0][k] = 1;",
                                "atomic_inc(&a[0][5]);",
                                "atomic_inc(&a[n][n + 4]);",
                                "frexp(1.0f, &own[0][n + 2]);",
                                "S two[2][2]; take(two[0][n + 2]);",
                                "local int4 v[2][2]; v[0][2UL].y = 1;",
                                "local S two[2][2]; two[0][2] = s[0];",
                                "local S two[2][2]; take(two[0][2]);",
                                "o[(int)t[0][2]] = 1;",
                                "a[0][5LL] = 1;",
                                "o[0] = sparse[0][16];",
                                "local union { int m[2][2]; long l[4]; } u; u.m[0][2] = 1;"}) {
    CHECK_MESSAGE(faultOf(statement) == "out-of-bounds", std::string(statement));
  }
  CHECK(
      faultOf("local int b[4]; *(b + 4 - 1) = (b - 1)[2] = *(&a[1][4] - 1) = *(s[1].a + 2 - 1) = 1;"
              "o[0] = *(sparse[0] + 16 - 1);")
          .empty());
  CHECK(faultOf("local int* end = &a[0][4]; o[0] = &a[0][4] - &a[0][0];\n a[0][0] = 1;").empty());
  CHECK(faultOf("local int* p = &a[0][5]; *p = a[3][3] = 1; (&a[0][5])[n] = (a[0] + 6)[n] = 1;"
                "int* q = &own[0][3]; a[1][1] = 1; vstore2((int2)(1), 0, &a[0][6]);"
                "if (n) a[0][5] = 1; o[0] = n && a[0][6] ? a[0][7] : t[1][1];")
            .empty());
}

TEST_CASE("an access to some lanes needs the alignment of the vector") {
  for (const std::string access : {"p->y = 1;", "o[0] = p->w;", "p->zw = 1;", "o[0] = (*p)[n];",
                                   "(*p)[n] = 1;", "p[n].y++;", "o[0] = p->yz.x;"}) {
    const auto faultAt = [&](const char* offset) {
      return Run(fmt::format("global int4* p = (global int4*)(o + {}); {}", offset, access), 2)
          .state.fault;
    };
    CHECK_MESSAGE(faultAt("2") == "misaligned", access);
    CHECK_MESSAGE(faultAt("n") == "misaligned", access);
    CHECK_MESSAGE(faultAt("2 * n").empty(), access);
  }
}

TEST_CASE("a built-in hands an uninitialised operand on, and does not branch on it") {
  for (const std::string call : {"mul24(x, 3)", "mad24(3, x, 1)", "clamp(n, x, 9)"}) {
    for (const std::string declaration :
         {"int x; if (n) x = 5;", "int a[2], x; a[n] = 5; x = a[1];"}) {
      const std::string start = declaration + "int y = " + call + ";";
      CHECK_MESSAGE(Run(start + "if (n) o[0] = y;").state.fault.empty(), start);
      CHECK_MESSAGE(Run(start + "o[0] = y;").state.fault == "uninitialized", start);
      CHECK_MESSAGE(
          Run(start + "o[0] = y;", 1).out(1) == Run("int x = 5; o[0] = " + call + ";", 1).out(1),
          start);
    }
  }
}

TEST_CASE("what has no lowering is unsupported where it is reached") {
  CHECK(contains(Run("missing();", 0, "void missing(void);").state.fault, "'missing'"));
  CHECK(contains(Run("o[0] = ((1ULL << 64) + n) / 3;").state.fault, "more than 64 bits"));
  CHECK(contains(Run("o[0] = INT_MIN / -1;").state.fault, "undefined"));
  CHECK(Run("if (n) __builtin_unreachable(); o[0] = 1;").out(1) == Ints{1});
}

TEST_CASE("annotations are checked, and hints to other provers are ignored") {
  const std::string body = R"(
    __requires(n >= 0);
    for (int i = 0; __invariant(__implies(__write(o), __write_offset_bytes(o) == 0)), i < n; i++) o[0]++;
    __assert(__implies(n > 0, o[0] < 3));)";
  CHECK(Run(body, 2).out(1) == Ints{2});
  CHECK(Run(body, 3).state.fault == "assertion");
  CHECK(Run(body, -1).state.fault == "excluded");
}

TEST_CASE("a site is the start of the access, with the calls that lead to it") {
  const ir::Function function = lowered(
      "void put(global int* p, int i) {\n"
      "\tp[i + 1] = 7;\n"
      "}\n"
      "void outer(global int* p) { put(p, 2); }\n"
      "kernel void k(global int* o) {\n"
      "  outer(o);\n"
      "}\n");
  REQUIRE(function.code.size() == 2);
  CHECK(function.sites[function.code[0].site] ==
        Site{{"k.cl", 2, 2}, {{"put", {"k.cl", 4, 29}}, {"outer", {"k.cl", 6, 3}}}});
}

}  // namespace
}  // namespace clprove::test
