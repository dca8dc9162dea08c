// The program must run as it would without clprove, and leave a report however it ends.
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "run/run.hpp"
#include "support/descriptor.hpp"

namespace clprove::test {
namespace {

/// `clprove run` in a process group of its own, as a shell starts it. It is under way once the
/// program has printed "ready".
class Job {
 public:
  explicit Job(const Words& program) {
    Words arguments{built("clprove"), "run", "--json", json_, "--"};
    arguments.insert(arguments.end(), program.begin(), program.end());
    id = startProcess({arguments}, [&] {
      ::setpgid(0, 0);
      std::signal(SIGINT, SIG_DFL);
      ::dup2(pipe_.writer.number(), STDOUT_FILENO);
      ::dup2(pipe_.writer.number(), STDERR_FILENO);
      ::alarm(120);
    });
    pipe_.writer.close();
    awaitOutput("ready");
  }

  void awaitOutput(const std::string& text) {
    while (!has(output, text)) REQUIRE(pipe_.reader.readSome(output) > 0);
  }

  /// The output ends only when no process is left that could write to it.
  int finish() {
    while (pipe_.reader.readSome(output) > 0) {
    }
    int status = 0;
    ::waitpid(id, &status, 0);
    REQUIRE_MESSAGE(WIFEXITED(status), output);
    report = readFile(json_);
    return WEXITSTATUS(status);
  }

  int id = 0;
  std::string output;
  std::string report;

 private:
  TemporaryDirectory folder_;
  std::string json_ = joinPath(folder_.path(), "report.json");
  Pipe pipe_;
};

TEST_CASE("the layer does not wait where that would hang the program") {
  const Words oneThread{"POCL_MAX_PTHREAD_COUNT=1"};
  Run({}, {host("waits"), "callback"}, oneThread).expect(0, {"proved"}, "in an event callback");
  Run({}, {host("waits"), "lock"}, oneThread).expect(0, {"proved"}, "callback held up the device");
  Run({"--kernel", "twice"}, {host("waits"), "flag"}).expect(0, {"proved"}, "fine-grained");
}

TEST_CASE("an interrupt reaches the program once, and its launches are still checked") {
  for (const int sign : {-1, 1}) {
    Job job({host("waits"), "interrupt"});
    ::kill(sign * job.id, SIGINT);
    CHECK(job.finish() == 0);
    CHECK(has(job.output, "interrupts: 1"));
    CHECK(has(job.report, "\"proved\""));
  }
}

TEST_CASE("a second interrupt kills a program that goes on") {
  Job job({"sh", "-c", R"(trap 'echo caught' INT; "$0"; echo ready; while :; do sleep 1; done)",
           host("embedded")});
  ::kill(job.id, SIGINT);
  job.awaitOutput("caught");
  ::kill(job.id, SIGINT);
  CHECK(job.finish() == 2);
  CHECK(has(job.report, "killed by signal 9"));
  CHECK(has(job.report, "\"proved\""));
}

TEST_CASE("a wrapper's children end with it, and there is a report") {
  const Words wrapper{"sh", "-c", R"("$0"; sleep 100 & (echo ready; sleep 100); echo done)",
                      host("embedded")};
  Job interrupted(wrapper);
  ::kill(interrupted.id, SIGINT);
  CHECK(interrupted.finish() == 2);
  CHECK(has(interrupted.report, "killed by signal 2"));
  CHECK(has(interrupted.report, "\"proved\""));

  Job terminated(
      {"sh", "-c", R"((trap '' TERM; echo ready; sleep 100; echo survived); echo done)"});
  ::kill(terminated.id, SIGTERM);
  CHECK(terminated.finish() == 2);
  CHECK(has(terminated.report, "nothing was checked"));
  CHECK(!has(terminated.output, "survived"));
}

TEST_CASE("a child that outlives the program is waited for, or else named") {
  Run({}, {"sh", "-c", R"("$0"; (sleep 1; "$1") &)", host("embedded"), host("racy")})
      .expect(1, {"proved", "refuted"}, "data-race");
  Run({}, {"sh", "-c", R"("$0"; sleep 8 &)", host("embedded")})
      .expect(0, {"proved"}, "outlives the program");
}

TEST_CASE("a closed standard error costs only the text") {
  const TemporaryDirectory folder;
  const std::string json = joinPath(folder.path(), "report.json");
  const Completion run = runProcess({{"sh", "-c", R"("$0" run --json "$1" -- "$2" 2>&- <&-)",
                                      built("clprove"), json, host("racy")}});
  CHECK(run.exitCode == 1);
  CHECK(run.output == "passed\n");
  CHECK(has(readFile(json), "data-race"));

  CHECK(
      runProcess({{"sh", "-c", R"("$0" run -- "$1" 2>/dev/full)", built("clprove"), host("racy")}})
          .exitCode == 2);

  Pipe unread;
  unread.reader.close();
  const int id = startProcess({{built("clprove"), "run", "--json", json, "--", host("wants_gpu")}},
                              [&] { ::dup2(unread.writer.number(), STDERR_FILENO); });
  int status = -1;
  ::waitpid(id, &status, 0);
  CHECK(status == 0);
  CHECK(has(readFile(json), "proved"));
}

}  // namespace
}  // namespace clprove::test
