#include <doctest/doctest.h>

#include "report/formats.hpp"
#include "samples.hpp"
#include "support/files.hpp"
#include "support/process.hpp"

using namespace clprove;

TEST_CASE("the page steps through a race in Chromium, and keeps text as text") {
  plan::Result buildError{.name = "broken"};
  buildError.findings = {{.kind = plan::Kind::BuildError, .message = "expected '{'\n  int x;"}};
  const std::vector results{test::raceResult(), test::hostileResult(), test::provedResult("a[n=1]"),
                            test::provedResult("a[n=2]"), buildError};
  std::string page = report::toHtml({results});
  page.insert(page.rfind("</body>"),
              "<script>" + readFile(test::sourcePath("tests/report/visit.js")) + "</script>");
  const TemporaryDirectory scratch;
  writeFileAtomically(scratch.path() + "/page.html", page);

  Command chromium{
      .arguments = {"chromium", "--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
                    "--disable-background-networking", "--disable-component-update",
                    "--disable-sync", "--user-data-dir=" + scratch.path() + "/profile",
                    "--enable-logging=stderr", "--dump-dom",
                    "file://" + scratch.path() + "/page.html"},
      .timeoutSeconds = 300};
  // Root may not use the sandbox, and in a container nobody can. The page is the test's own.
  chromium.arguments.emplace_back("--no-sandbox");
  const Completion run = runProcess(chromium);
  REQUIRE_MESSAGE(run.succeeded(), run.errors);

  // The visit writes one line to the console, which shows that an error would have been seen.
  INFO(run.errors);
  CHECK(run.errors.find("\"visited\"") != std::string::npos);
  CHECK(run.errors.find(":CONSOLE") == run.errors.rfind(":CONSOLE"));

  const std::string opening = "<pre id=\"seen\">";
  const std::size_t start = run.output.rfind(opening);
  REQUIRE(start != std::string::npos);
  CHECK(run.output.substr(start, run.output.find("</pre>", start) - start) == opening + R"(
entries: error refuted refuted proved
marked: tmp[l], tmp[l + s]
opens at step 3 of 3, work-item 1: write tmp[1] = 5, memory 5
back: step 2 of 3, work-item 0: read tmp[1] = ?, memory ?
Home: step 1 of 3, group 0: barrier, memory ?
ArrowRight: step 2 of 3, work-item 0: read tmp[1] = ?, memory ?
other schedule: step 2 of 2, work-item 0: read tmp[1] = 5, memory 5
theme changes: true
hostile heading is text: true
images 0, scripts 3, requests 0)");
}
