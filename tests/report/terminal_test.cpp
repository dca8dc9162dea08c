#include "report/terminal.hpp"

#include <doctest/doctest.h>
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "report/excerpt.hpp"
#include "samples.hpp"
#include "support/utf8.hpp"

using namespace clprove;

namespace {

std::string printed(const std::vector<plan::Result>& results, bool colour = false) {
  std::string text;
  report::Terminal terminal([&](const std::string& lines) { text += lines; }, colour);
  for (const plan::Result& result : results) terminal.add(result);
  terminal.finish();
  return text;
}

bool shows(const plan::Result& result, const std::string& part) {
  return printed({result}).find(part) != std::string::npos;
}

/// What is marked for a location at the '@', which is not part of the line.
std::string marked(std::string line) {
  const auto at = static_cast<std::uint32_t>(line.find('@'));
  plan::Result result;
  result.sources["k.cl"] = line.erase(at, 1);
  return std::string(report::excerptAt(result, {"k.cl", 1, at + 1})->marked);
}

}  // namespace

TEST_CASE("a finding reads like a compiler's") {
  CHECK(printed({test::raceResult()}) == R"(error: data race on tmp[1] in local memory [data-race]
  --> sum.cl:4:24
 3 |   tmp[l] = in[get_global_id(0)];
   |   ------ work-item 1 writes here
 4 |   if (l < s) tmp[l] += tmp[l + s];
   |                        ^^^^^^^^^^ work-item 0 reads here
  note: both are in group 0, with no barrier between them
  input: in[1] = 5
  order: work-item 0 first gives out[0] = 0
  order: work-item 1 first gives out[0] = 5
  help: a barrier would order them

refuted: sum
)");
}

TEST_CASE("the whole expression at a location is marked") {
  CHECK(marked("x = @a[b[i] + 1].y + 2;") == "a[b[i] + 1].y");
  CHECK(marked("x = p[i].@y + 2;") == "p[i].y");
  CHECK(marked("if (c) p->v[f(i)] @+= 1;") == "p->v[f(i)]");
  CHECK(marked("{ *(p + 1) @= 0; }") == "*(p + 1)");
  CHECK(marked("x = 2 * @*p;") == "*p");
  CHECK(marked("hist[k]@++;") == "hist[k]");
  CHECK(marked("@++hist[k];") == "hist[k]");
  CHECK(marked("@barrier(CLK_LOCAL_MEM_FENCE);") == "barrier(CLK_LOCAL_MEM_FENCE)");
  CHECK(marked("x = a @/ b;") == "/");
  CHECK(marked("x = a @* b;") == "*");
  CHECK(marked("x = a @<= b;") == "<=");
  CHECK(marked("x = @f(a,") == "f(a,");
  CHECK(marked("x = 1;@").empty());
}

TEST_CASE("marks line up after tabs, wide characters and a very long line") {
  plan::Result result = test::raceResult();
  result.findings[0].labels = {{{{"k.cl", 1, 12}, {{"f", {"k.cl", 7, 2}}}}, "here"}};
  result.sources["k.cl"] = "\xEF\xBB\xBF\t/*\xe5\x92\x8c\xe9*/  a[0]";
  CHECK(shows(result, " 1 |     /*和\\xe9*/  a[0]\n   |                 ^^^^ here\n"));
  CHECK(shows(result, "stack: line 1 is in f, called at k.cl:7:2"));

  result.sources["k.cl"] = std::string(5000, ';') + "a[0]" + std::string(5000, ';');
  result.findings[0].labels[0].site.location.column = 5001;
  CHECK(shows(result, "|" + std::string(54, ' ') + "^^^^ here"));
  CHECK(printed({result}).size() < 700);
}

TEST_CASE("a sweep shares one verdict, with every assumption") {
  std::vector<plan::Result> results;
  for (int n = 1; n <= 300; ++n)
    results.push_back(test::provedResult("sum[n=" + std::to_string(n) + ",width=4]"));
  results[6].assumptions.emplace_back("finite inputs");
  CHECK(printed(results) == R"(proved: sum, 300 checks
  sweep: n=1, 2, 3, ..., 299, 300 (300 values); width=4
  assumes: integers wrap
  assumes: finite inputs (in sum[n=7,width=4])
  covers: 300 schedules run, 4,800 claims by Z3
  covers: barriers order all accesses
  device: matched on cpu (900 runs)

300 checks: 300 proved
)");
}

TEST_CASE("a fault of a sweep is shown once, at its first size, before the proofs") {
  std::vector<plan::Result> results{test::provedResult("sum[n=1]"), test::raceResult(),
                                    test::raceResult()};
  results[1].name = "sum[n=2]";
  results[2].name = "sum[n=4]";
  const std::string text = printed(results);
  CHECK(text.rfind("error: data race") == 0);
  CHECK(text.find("refuted: sum[n=2]\nrefuted: sum[n=4]\nproved: sum[n=1]") != std::string::npos);
  CHECK(text.ends_with("3 checks: 1 proved, 2 refuted\n"));
}

TEST_CASE("text cannot steer the terminal") {
  const std::string text = printed({test::hostileResult()});
  CHECK(isUtf8(text));
  CHECK(std::none_of(text.begin(), text.end(), [](unsigned char c) { return c < 32 && c != 10; }));
  CHECK(text.find(R"(\x1b[2J\x07\x0d\x00\xff\xc0\x80\uffff\u202e\u009b end)") != std::string::npos);
}

TEST_CASE("colour is for terminals that want it") {
  CHECK(printed({test::raceResult()}, true).starts_with("\x1b[1;31merror:"));
  const int terminal = posix_openpt(O_RDWR | O_NOCTTY);
  const int file = open("/dev/null", O_WRONLY);
  setenv("TERM", "xterm", 1);
  unsetenv("NO_COLOR");
  CHECK(report::wantsColour(terminal));
  CHECK(!report::wantsColour(file));
  setenv("NO_COLOR", "1", 1);
  CHECK(!report::wantsColour(terminal));
  close(terminal);
  close(file);
}
