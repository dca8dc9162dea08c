#pragma once

#include <optional>

#include "explore/execution.hpp"
#include "floats/witness/trace.hpp"
#include "prove/task.hpp"

/// Says at which operation of a replay a float went wrong.
namespace clprove::prove {

struct FloatOrigin {
  explore::ReplayState::Maker maker;
  plan::Label label;  ///< "work-item 3 overflows here: exp(100) gives inf"
};

/// Nothing unless a kernel did the operation.
std::optional<FloatOrigin> locate(const explore::Context& context,
                                  const explore::Execution& execution, const floats::Trace& trace,
                                  floats::Origin origin);

/// The term's run on the replay's inputs.
floats::Trace traceOf(const explore::Context& context, term::Term term);

struct StoredSpecial {
  std::string text;  ///< "y[3] is nan"
  FloatOrigin origin;
};

/// The first infinity or NaN in a buffer that a kernel has made from numbers.
std::optional<StoredSpecial> findStoredSpecial(const Task& task, explore::Context& context,
                                               const explore::Execution& execution,
                                               explore::World& world);

}  // namespace clprove::prove
