#include "support/version.hpp"

namespace clprove {

const char* version() { return CLPROVE_VERSION; }

}  // namespace clprove
