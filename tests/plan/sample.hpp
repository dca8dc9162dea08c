#pragma once

#include "plan/counterexample.hpp"

namespace clprove::test {

/// Uses every kind of argument and term, and bytes that are not text wherever bytes may stand.
plan::Counterexample sampleCounterexample();

/// The text of its file.
std::string save(const plan::Counterexample& counterexample);

}  // namespace clprove::test
