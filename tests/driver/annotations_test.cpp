#include <doctest/doctest.h>

#include <set>

#include "device/directives.hpp"
#include "device/source.hpp"
#include "frontend/source/prelude.hpp"

using namespace clprove;

namespace {

std::set<std::string> macrosOf(const std::string& text) {
  std::set<std::string> names;
  for (const device::LogicalLine& line : device::logicalLines(text))
    if (line.directive == "define")
      names.insert(line.operand.substr(0, line.operand.find_first_of("( ")));
  return names;
}

}  // namespace

TEST_CASE("a device is given each annotation that the front end defines") {
  const std::set<std::string> annotations = macrosOf(frontend::prelude(120, {}, true));
  REQUIRE(annotations.contains("__requires"));
  for (const std::string& name : annotations) {
    if (!name.starts_with("__")) continue;
    const std::string text = device::deviceSource({.path = "k.cl", .text = name}, {}).text;
    CHECK_MESSAGE(macrosOf(text).contains(name), name);
  }
}
