#pragma once

#include "prove/refute/explain/explain.hpp"

namespace clprove::prove {

/// If the two sides are sums, minima or maxima of inputs, adds a note such as "out[0] lacks in[11]
/// and counts in[3] twice", and the tree of a sum. The finding has a witness.
void explainWrongSum(plan::Finding& finding, const Task& task, const Inequality& inequality);

}  // namespace clprove::prove
