#include "support/files.hpp"

#include <doctest/doctest.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/error.hpp"

using namespace clprove;
using doctest::Contains;

TEST_CASE("a file is replaced whole, through a link, and keeps its permissions") {
  const TemporaryDirectory folder;
  const std::string file = joinPath(folder.path(), "a b");
  const std::string link = joinPath(folder.path(), "link");
  writeFileAtomically(file, "a longer old text");
  REQUIRE(::chmod(file.c_str(), 0600) == 0);
  REQUIRE(::symlink(file.c_str(), link.c_str()) == 0);

  const std::string bytes("new\0\xFF", 5);
  writeFileAtomically(link, bytes);
  CHECK(readFile(file) == bytes);
  CHECK(isSameFile(file, link));
  struct stat status {};
  REQUIRE(::stat(file.c_str(), &status) == 0);
  CHECK((status.st_mode & 0777) == 0600);
}

TEST_CASE("asking whether a path is writable changes nothing") {
  const TemporaryDirectory folder;
  const std::string file = joinPath(folder.path(), "old");
  writeFileAtomically(file, "kept");
  requireWritable(file);
  CHECK(readFile(file) == "kept");
  REQUIRE(::unlink(file.c_str()) == 0);
  requireWritable(file);
  CHECK(::rmdir(folder.path().c_str()) == 0);
}

TEST_CASE("file errors name the path and the cause") {
  const TemporaryDirectory folder;
  const std::string missing = joinPath(folder.path(), "no/such");
  CHECK_THROWS_WITH_AS(readFile(missing), Contains("no/such': No such file"), Error);
  CHECK_THROWS_WITH_AS(readFile(folder.path()), Contains("Is a directory"), Error);
  CHECK_THROWS_WITH_AS(readFile("/dev/zero", 1000), Contains("limit of 1000 bytes"), Error);
  CHECK_THROWS_WITH_AS(requireWritable(missing), Contains("no/such': No such file"), Error);
  CHECK_THROWS_WITH_AS(requireWritable(folder.path()), Contains("Is a directory"), Error);
  CHECK_THROWS_WITH_AS(writeFileAtomically("/dev/full", "x"), Contains("No space"), Error);
}

TEST_CASE("files are found in order, below the folder too, but not hidden ones") {
  const TemporaryDirectory folder;
  const auto at = [&](const char* path) { return joinPath(folder.path(), path); };
  makeDirectories(at("sub/folder.cl"));
  makeDirectories(at(".git"));
  for (const char* path : {"z.cl", "a.cl", "a.h", "sub/b.cl", ".#a.cl", ".git/c.cl"}) {
    writeFileAtomically(at(path), "");
  }
  CHECK(findFiles(folder.path(), ".cl") == std::vector{at("a.cl"), at("sub/b.cl"), at("z.cl")});
}

TEST_CASE("a temporary folder goes with its contents, but not with what they link to") {
  const TemporaryDirectory outside;
  writeFileAtomically(joinPath(outside.path(), "kept"), "");
  std::string path;
  {
    const TemporaryDirectory folder;
    path = folder.path();
    makeDirectories(joinPath(path, "a/b"));
    for (int i = 0; i < 300; ++i) writeFileAtomically(path + "/a/" + std::to_string(i), "");
    REQUIRE(::symlink(outside.path().c_str(), joinPath(path, "link").c_str()) == 0);
  }
  CHECK(!pathExists(path));
  CHECK(pathExists(joinPath(outside.path(), "kept")));
}
