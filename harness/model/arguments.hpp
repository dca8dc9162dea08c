#pragma once

#include <vector>

#include "ir/function.hpp"
#include "model/recording.hpp"

namespace clprove::model {

/// The launch's arguments for `kernel`. Throws an Error that names the parameter if their number
/// or a type is wrong.
std::vector<plan::Argument> bindArguments(Recording& recording, const detail::Launch& launch,
                                          const ir::Function& kernel);

}  // namespace clprove::model
