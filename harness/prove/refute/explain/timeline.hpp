#pragma once

#include "prove/refute/explain/selection.hpp"

namespace clprove::prove {

/// The selected events, with the writes of other work-items that keep its memory true. It has no
/// steps if nothing was selected.
plan::Timeline recordTimeline(const Focus& focus, const Selection& selection,
                              const plan::Finding& finding, const plan::Witness& witness,
                              const Replayer& replay);

}  // namespace clprove::prove
