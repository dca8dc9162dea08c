#include <doctest/doctest.h>

#include <cstdlib>
#include <string>
#include <vector>

#include "support/files.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace clprove {
namespace {

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  REQUIRE_MESSAGE(value != nullptr, "run this test through CTest");
  return value;
}

/// A folder outside the checkout, with a copy of the outside project.
class Outside {
 public:
  Outside() {
    run({CMAKE_PROGRAM, "-E", "copy_directory", source + "/tests/package/project", "app"});
  }

  [[nodiscard]] std::string path(const std::string& name) const {
    return joinPath(folder_.path(), name);
  }

  [[nodiscard]] Completion attempt(std::vector<std::string> arguments) const {
    return runProcess({.arguments = std::move(arguments),
                       .environment = {"CCACHE_BASEDIR=" + folder_.path()},
                       .directory = folder_.path()});
  }

  void run(const std::vector<std::string>& arguments) const {
    const Completion completion = attempt(arguments);
    const std::string story = join(arguments, " ") + "\n" + completion.output + completion.errors;
    REQUIRE_MESSAGE(completion.succeeded(), story);
  }

  void configure(const std::string& into, const std::vector<std::string>& flags) const {
    std::vector<std::string> arguments{CMAKE_PROGRAM, "-GNinja", "-Sapp", "-B" + into,
                                       "-C" + build + "/tests/package/settings.cmake"};
    arguments.insert(arguments.end(), flags.begin(), flags.end());
    run(arguments);
  }

  /// The target passes, and fails with a report once the kernel is wrong.
  void checkVerify(const std::string& into) const {
    const std::vector<std::string> verify{CMAKE_PROGRAM, "--build", into, "--target", "verify"};
    const std::string report = path(into + "/reports/report.json");
    run(verify);
    CHECK(readFile(report).find("\"matched\"") != std::string::npos);
    run({"ctest", "--test-dir", into, "--no-tests=error", "-R", "^verify.twice$"});

    std::string kernel = readFile(path("app/kernels/twice.cl"));
    kernel[kernel.find('+')] = '*';
    writeFileAtomically(path("app/kernels/twice.cl"), kernel);
    CHECK_FALSE(attempt(verify).succeeded());
    CHECK(readFile(report).find("wrong-result") != std::string::npos);
  }

  void checkPrograms(const std::string& prefix) const {
    const std::string bin = path(prefix + "/bin/");
    run({bin + "clprove", "check", "app/kernels/twice.cl", "--global", "8", "--device", "cpu"});
    run({bin + "clprove-models", "hello[n=10]", "--export", "runs"});
    run({bin + "clprove-runner", "runs"});
    const Completion faulty = attempt({bin + "clprove-models", "reduction_no_loop_barrier"});
    CHECK(faulty.exitCode == 1);
    CHECK(faulty.output.find(prefix + "/share/clprove-models/kernels/") != std::string::npos);
  }

  const std::string source = environment("CLPROVE_SOURCE_DIR");
  const std::string build = parentPath(environment("CLPROVE_BIN_DIR"));

 private:
  TemporaryDirectory folder_;
};

TEST_CASE_FIXTURE(Outside, "an installation works after it is moved, and through find_package") {
  run({CMAKE_PROGRAM, "--install", build, "--prefix", path("first")});
  run({CMAKE_PROGRAM, "-E", "rename", "first", "moved prefix"});
  checkPrograms("moved prefix");
  configure("app build", {"-DCMAKE_PREFIX_PATH=" + path("moved prefix")});
  run({CMAKE_PROGRAM, "--build", "app build", "--target", "verify"});
  configure("c build", {"-DCMAKE_PREFIX_PATH=" + path("moved prefix"), "-DLANGUAGE=C"});
  checkVerify("c build");
}

TEST_CASE_FIXTURE(Outside, "the Debian package holds working programs") {
  run({"cpack", "--config", build + "/CPackConfig.cmake", "-B", path("deb")});
  const std::string package = findFiles(path("deb"), ".deb").back();
  CHECK(attempt({"dpkg-deb", "--field", package, "Depends"}).output.find("libz3") !=
        std::string::npos);
  run({"dpkg-deb", "--extract", package, "root"});
  checkPrograms("root/usr");
}

TEST_CASE_FIXTURE(Outside,
                  "FetchContent from a git repository gives a C project clprove_add_verify") {
  // A repository of the files as they are now, committed or not.
  run({CMAKE_PROGRAM, "-E", "copy_directory", source + "/harness", "repository/harness"});
  run({CMAKE_PROGRAM, "-E", "copy", source + "/CMakeLists.txt", "repository"});
  run({"git", "-C", "repository", "init", "--initial-branch=main"});
  run({"git", "-C", "repository", "add", "."});
  run({"git", "-C", "repository", "-c", "user.name=test", "-c", "user.email=test@example.invalid",
       "-c", "commit.gpgSign=false", "commit", "--message=Snapshot"});
  const std::string repository = "-DCLPROVE_REPOSITORY=file://" + path("repository");
  configure("fetch", {repository});

  // Built from a folder inside the clone, the sources have the relative paths that they have in our
  // own build, so ccache has them all.
  const std::string clone = "fetch/_deps/clprove-src";
  configure(clone + "/build",
            {repository, "-DFETCHCONTENT_SOURCE_DIR_CLPROVE=" + path(clone), "-DLANGUAGE=C"});
  checkVerify(clone + "/build");
}

}  // namespace
}  // namespace clprove
