// What a report says of stale loads, and the orders and fences that it suggests.
#include <doctest/doctest.h>

#include <nlohmann/json.hpp>

#include "cli/workspace.hpp"
#include "contains.hpp"
#include "support/text.hpp"

using namespace clprove;

namespace {

std::string protocolCase(const std::string& name) {
  return quoteWord(test::setting("CLPROVE_SOURCE_DIR") + "/tests/cases/protocols/" + name +
                   ".bad.cl");
}

}  // namespace

TEST_CASE_FIXTURE(test::Workspace,
                  "a stale load names the store that it reads and the one that it misses") {
  const std::string stale =
      "reads a stale flag[0] = 0: the value from before all atomics, not the store of work-item 0 "
      "at line 7";
  const Completion found = run("check " + protocolCase("store_buffering") + " --report-dir out");
  CHECK(found.output == doctest::Contains(("note: at line 8, work-item 1 " + stale).c_str()));
  CHECK(readFile(path("out/report.html")) ==
        doctest::Contains(("\"staleness\":\"" + stale).c_str()));
  const Completion replayed = run("replay out/enter.cex.json");
  CHECK(replayed.exitCode == 1);
  CHECK(replayed.output == doctest::Contains(("  work-item 1 " + stale).c_str()));
}

TEST_CASE_FIXTURE(test::Workspace,
                  "the help is the weakest change with which the kernel is proved") {
  const auto firstOf = [&](const std::string& name) {
    const std::string report = run("check --json - " + protocolCase(name)).output;
    return nlohmann::json::parse(report)["results"][0]["findings"][0];
  };
  const auto helpOf = [&](const std::string& name) { return firstOf(name).value("help", ""); };
  CHECK(helpOf("ticket_lock") == "it is proved with memory_order_release at line 10");
  CHECK(helpOf("store_buffering") ==
        "it is proved with memory_order_seq_cst at line 7, and memory_order_seq_cst at line 8");
  CHECK(helpOf("last_group_no_fence") ==
        "it is proved with an atomic_work_item_fence of memory_order_release and "
        "memory_scope_device before the atomic at line 7, and an atomic_work_item_fence of "
        "memory_order_acquire and memory_scope_device after the atomic at line 7");
  CHECK(helpOf("weak_cas_no_retry") == "it is proved with a strong compare-exchange at line 5");
  CHECK(firstOf("weak_cas_no_retry")["notes"][0] ==
        "at line 5, the weak compare-exchange of work-item 0 fails spuriously");
  CHECK(helpOf("missed_signal").empty());
}
