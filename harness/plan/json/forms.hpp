#pragma once

#include "plan/json/archive.hpp"
#include "plan/plan.hpp"
#include "plan/result.hpp"
#include "plan/settings.hpp"
#include "plan/witness.hpp"

/// Lossless saved forms, for `encode` and `decode` or as parts of a larger document. Each binds
/// all members of its type, so a member that is added and not saved is a compile error.
namespace clprove::plan {

void describe(const Archive& archive, SourceLocation& location);
void describe(const Archive& archive, term::Tolerance& tolerance);
void describe(const Archive& archive, Program& program);
void describe(const Archive& archive, Geometry& geometry);
/// Reading checks every index and term type, but not that arguments suit the kernels.
void describe(const Archive& archive, Plan& plan);
void describe(const Archive& archive, Kind& kind);
void describe(const Archive& archive, Settings& settings);
void describe(const Archive& archive, Dispatch& dispatch);
void describe(const Archive& archive, Witness& witness);
void describe(const Archive& archive, Explanation& explanation);
void describe(const Archive& archive, Finding& finding);
void describe(const Archive& archive, Result& result);

}  // namespace clprove::plan
