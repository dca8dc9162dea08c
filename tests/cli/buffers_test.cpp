#include <doctest/doctest.h>

#include "cli/workspace.hpp"
#include "contains.hpp"

using namespace clprove;
using doctest::Contains;
using test::Workspace;

TEST_CASE_FIXTURE(Workspace, "an untyped buffer takes a type from its flag or from the reference") {
  write("k.cl", R"(
    __kernel void halve(__global const void* raw, __global float* out, uint n) {
      if (get_global_id(0) < n) out[get_global_id(0)] = ((__global const float*)raw)[get_global_id(0)] / 2;
    }
    void plain(__global const float* raw, __global float* out, uint n) {
      for (uint i = 0; i < n; i++) out[i] = 0.5f * raw[i];
    })");
  const std::string launch = "k.cl --global 8 --buffer out=8 --arg n=1..8 ";
  const test::Report typed =
      check(launch +
            "--buffer raw=float:n --arg raw=0..2 --assume 'raw[0] > 1' --ensure 'out[0] > 0.25f'");
  CHECK(typed.verdict == "proved");
  CHECK(typed.assumes("the elements of raw are of type float"));
  CHECK(check(launch + "--buffer raw=float:7").kinds == "out-of-bounds");
  CHECK(check(launch + "--buffer raw=float2:4").verdict == "proved");
  CHECK(check(launch + "--buffer raw=float:").assumes("raw has at least 8 elements"));

  CHECK(check(launch + "--against plain --buffer raw=4*n").assumes("raw has 4*n bytes"));
  CHECK(check(launch + "--against plain --buffer raw=4*n").verdict == "proved");
  CHECK(check(launch + "--against plain --buffer raw=28").kinds == Contains("out-of-bounds"));
  refuses("check " + launch + "--against plain --buffer raw=30", "raw=float:COUNT");
  refuses("check " + launch + "--against plain --buffer raw=int:8", "takes");
  refuses("check " + launch + "--buffer raw=flaot:8", "'flaot' is no type");
  refuses("check " + launch + "--buffer raw=:8", "TYPE:COUNT");
}

TEST_CASE_FIXTURE(Workspace, "a range for a field holds in each element, on a device too") {
  write("k.cl", R"(
    typedef struct { int key; float weight; short step[2]; union { int whole; short part; }; } Item;
    __kernel void rate(__global const Item* items, __global float* out) {
      Item item = items[get_global_id(0)];
      __assert(item.weight >= 0.5f && item.weight <= 2);
      out[get_global_id(0)] = item.weight * (100 / item.step[item.key & 1]);
    })");
  const std::string launch =
      "k.cl --global 4 --buffer items=4 --buffer out=4 --arg items.weight=0.5..2 ";
  const test::Report report = check(launch + "--arg items.step=-9..-1 --device cpu");
  CHECK(report.verdict == "proved");
  CHECK(report.assumes("0.5 <= items[i].weight <= 2 for every i"));
  CHECK(report.json == Contains("\"matched\""));
  CHECK(check(launch + "--arg 'items.step[0]=1..9'").kinds == "division-by-zero");
  CHECK(check(launch + "--arg items.step=1..9 --arg 'items.step[1]=0..9'").kinds ==
        "division-by-zero");
  CHECK(check(launch + "--arg items.step=1,2 --arg items.weight=0.4..2").kinds == "assertion");
  refuses("check " + launch + "--arg items.stop=1", "did you mean");
  refuses("check " + launch + "--arg items.whole=1 --arg items.part=2", "union");
  refuses("check " + launch + "--arg 'items[0].key=1'", "--assume");
}
