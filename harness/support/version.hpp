#pragma once

namespace clprove {

/// The release, as MAJOR.MINOR.PATCH.
const char* version();

}  // namespace clprove
