#pragma once

namespace clprove::device {

/// Serves one request of the protocol on the standard streams. It is the only part of the runner
/// that calls a driver, and it may crash or hang with it. Throws Error.
void serveRequest();

}  // namespace clprove::device
