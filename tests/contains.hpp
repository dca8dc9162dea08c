#pragma once

#include <doctest/doctest.h>

#include <string>

namespace doctest {

/// doctest itself compares `Contains` only with its own strings.
inline bool operator==(const std::string& text, const Contains& part) {
  return part.checkWith(text.c_str());
}

}  // namespace doctest
