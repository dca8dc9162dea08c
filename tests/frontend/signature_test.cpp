#include <doctest/doctest.h>

#include "frontend/fixture.hpp"

namespace clprove::test {
namespace {

using Kind = ir::Parameter::Kind;

Strings fieldsOf(const term::Layout& layout) {
  Strings fields;
  for (const term::Field& field : layout.fields) {
    const char kind = field.scalar.type.isFloat() ? 'f' : field.scalar.isSigned ? 'i' : 'u';
    fields.push_back(
        fmt::format("{}@{}:{}{}", field.path, field.offset, kind, field.scalar.type.bits()));
  }
  return fields;
}

const std::string kTypes = R"(
  typedef struct { char tag; float3 at; ushort grid[2][1]; union { int i; float f; }; } Item;
  struct __attribute__((packed)) Tight { char c; int i; };
  enum Mode { kOff = -1, kOn };
  typedef global const uint* Words;
)";

TEST_CASE("parameters carry their kinds, spaces and layouts") {
  const ir::Function function = lowered(kTypes + R"(
    __attribute__((reqd_work_group_size(8, 4, 1)))
    kernel void k(Words in, local Item* items, constant struct Tight* tight, uchar2 pair, Item item,
                  read_only image2d_t picture, sampler_t sampler, global void* raw) {})");
  const std::vector<ir::Parameter>& p = function.parameters;
  REQUIRE(p.size() == 8);
  CHECK(function.isKernel);
  CHECK(function.requiredLocalSize == std::array<std::uint64_t, 3>{8, 4, 1});

  CHECK((p[0].name == "in" && p[0].kind == Kind::Pointer && p[0].isConst));
  CHECK(fieldsOf(p[0].layout) == Strings{"@0:u32"});
  CHECK((p[1].space == ir::Space::Local && !p[1].isConst));
  CHECK((p[1].layout.name == "Item" && p[1].layout.size == 48 && p[1].layout.alignment == 16));
  CHECK(fieldsOf(p[1].layout) == Strings{".tag@0:i8", ".at.x@16:f32", ".at.y@20:f32",
                                         ".at.z@24:f32", ".grid[0][0]@32:u16", ".grid[1][0]@34:u16",
                                         ".i@36:i32", ".f@36:f32"});
  CHECK((p[2].isConst && p[2].layout.size == 5 && p[2].layout.alignment == 1));
  CHECK((p[3].kind == Kind::Value && p[3].registers.size() == 2));
  CHECK(p[4].registers.size() == 8);
  CHECK((p[5].kind == Kind::Image && p[5].isConst && p[5].registers.size() == 3));
  CHECK(fieldsOf(p[6].layout) == Strings{"@0:u32"});
  CHECK(p[7].layout.size == 1);
  CHECK(function.objects[p[1].object].parameter == 1);
}

TEST_CASE("the declarations of parameters declare the same types again") {
  const std::string parameters =
      "Words a, volatile global unsigned long* restrict b, global float (*c)[4], enum Mode d, "
      "const Item e, write_only image3d_t f, sampler_t g, constant struct Tight* const h, local "
      "half* i";
  const std::string source = kTypes + "kernel void k(" + parameters + ") {}\n";
  std::string repeated;
  for (const ir::Parameter& parameter : lowered(source).parameters) {
    repeated += (repeated.empty() ? "" : ", ") + parameter.declaration;
  }
  // A prototype that differed from the definition would not compile.
  CHECK_NOTHROW(lowered(source + "kernel void k(" + repeated + ");"));
}

TEST_CASE("a struct argument arrives field by field") {
  const ir::Function function = lowered(
      "typedef struct { char a; int b[2]; } S;"
      "kernel void k(global int* o, S s, int i) { o[0] = s.a + s.b[i]; }");
  Interpreter interpreter(function);
  interpreter.run({0xFF, 10, 20, 1});
  CHECK(interpreter.ints(1) == Ints{19});
}

TEST_CASE("plain functions are entry points, even static ones that nothing calls") {
  const ir::Function function =
      lowered("static int k(const int* in, bool flag) { return flag ? *in : 0; }");
  CHECK(!function.isKernel);
  CHECK((function.parameters[0].space == ir::Space::Global && function.parameters[0].isConst));
  CHECK(fieldsOf(function.parameters[1].layout) == Strings{"@0:u8"});
}

TEST_CASE("unnamed parameters are named by their position") {
  const ir::Function function = lowered("kernel void k(global int*, int n, float) {}");
  CHECK(function.parameters[0].declaration == "__global int* _1");
  CHECK(function.parameters[2].name == "_3");
}

TEST_CASE("declared arrays keep their names and dimensions") {
  const ir::Function function =
      lowered("kernel void k(int i) {\n local float2 tile[3][5]; tile[i][0] = 0; }");
  const ir::Object& tile = function.objects.back();
  CHECK((tile.variable.name == "tile" && tile.variable.declared.line == 2));
  CHECK((tile.space == ir::Space::Local && tile.size == 120 && tile.element.name == "float2"));
  CHECK(tile.dimensions == std::vector<std::uint64_t>{3, 5});
}

}  // namespace
}  // namespace clprove::test
