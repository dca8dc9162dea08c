#include "support/process.hpp"

#include <doctest/doctest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "support/budget.hpp"
#include "support/descriptor.hpp"
#include "support/files.hpp"

using namespace clprove;

TEST_CASE("arguments reach a program as they are") {
  CHECK(runProcess({.arguments = {"printf", "%s|", "a b", "$HOME;", ""}}).output == "a b|$HOME;||");
}

TEST_CASE("streams larger than a pipe do not block each other") {
  const std::string input(1 << 20, 'x');
  const Completion copied = runProcess({.arguments = {"tee", "/dev/stderr"}, .input = input});
  CHECK(copied.output == input);
  CHECK(copied.errors == input);
  CHECK(runProcess({.arguments = {"true"}, .input = input}).succeeded());
}

TEST_CASE("the environment and the folder can be set") {
  CHECK(runProcess({.arguments = {"printenv", "HOME"}, .environment = {"HOME=/x"}}).output ==
        "/x\n");
  CHECK(runProcess({.arguments = {"pwd"}, .directory = "/"}).output == "/\n");
}

TEST_CASE("each way of ending is told apart") {
  CHECK(runProcess({.arguments = {"sh", "-c", "exit 7"}}).exitCode == 7);
  CHECK(runProcess({.arguments = {"sh", "-c", "kill -TERM $$"}}).signal == SIGTERM);
  for (const char* script : {"exec sleep 1000", "exec sleep 1000 >&- 2>&-"}) {
    CHECK(runProcess({.arguments = {"sh", "-c", script}, .timeoutSeconds = 0.1}).timedOut);
  }
  CHECK_THROWS_WITH_AS(runProcess({.arguments = {"no-such-program"}}),
                       "cannot run 'no-such-program': No such file or directory", Error);
}

TEST_CASE("an interrupt leaves no child and no temporary folder") {
  Pipe news;
  const int victim = forkBoundChild();
  if (victim == 0) {
    std::signal(SIGINT, SIG_DFL);
    cleanUpOnInterrupt();
    const TemporaryDirectory folder;
    const int child = ::fork();
    if (child == 0) ::_exit(static_cast<int>(::sleep(1000)));
    const InterruptGuard guard(child);
    static_cast<void>(news.writer.writeAll(folder.path()));
    ::_exit(std::raise(SIGINT));
  }
  news.writer.close();
  // The pipe ends only when the grandchild, which holds it too, is gone.
  std::string folder;
  while (news.reader.readSome(folder) > 0) {
  }
  int status = 0;
  REQUIRE(::waitpid(victim, &status, 0) == victim);
  CHECK(WTERMSIG(status) == SIGINT);
  CHECK(!folder.empty());
  CHECK(!pathExists(folder));
}

TEST_CASE("a budget gives up when its time or its memory is spent") {
  CHECK_NOTHROW(Budget().check());
  const Budget brief(0.001);
  ::usleep(2000);
  CHECK(brief.secondsLeft() == 0);
  CHECK_THROWS_WITH_AS(brief.check(), doctest::Contains("out of time"), GaveUp);
  const std::string held(8 << 20, 'x');
  CHECK_THROWS_WITH_AS(Budget(0, 4).check(), doctest::Contains("more than 4 MiB"), GaveUp);
}
