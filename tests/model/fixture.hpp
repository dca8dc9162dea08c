#pragma once

#include <doctest/doctest.h>

#include <string>
#include <vector>

#include "clprove/model.hpp"
#include "driver/job.hpp"
#include "plan/result.hpp"

namespace clprove::test {

using Body = void (*)(Model&);

/// The jobs of a model named "m", whose files "k.cl" and "k.cu" have the kernels of fixture.cpp.
std::vector<driver::Job> jobsOf(Body body);
plan::Plan planOf(Body body);
/// The message of the Error that making the first point's plan throws; empty if there is none.
std::string errorOf(Body body);
plan::Result resultOf(Body body);

}  // namespace clprove::test

#define CHECK_MENTIONS(text, part)                               \
  do {                                                           \
    const std::string whole = (text);                            \
    CHECK_MESSAGE(whole.find(part) != std::string::npos, whole); \
  } while (false)
