#pragma once

#include <string>
#include <vector>

#include "solver/core/question.hpp"
#include "solver/smt/encoding.hpp"

namespace clprove::solver {

/// The encodings worth trying on a question, the likeliest to answer first.
std::vector<smt::Encoding> encodingsFor(const term::Store& store, const Question& question,
                                        term::View view);

/// Why a model of the question may not be a witness, in words for the user.
std::string approximationsIn(const term::Store& store, const Question& question, term::View view);

}  // namespace clprove::solver
