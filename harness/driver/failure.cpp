#include "driver/failure.hpp"

#include <new>

namespace clprove::driver {
namespace {

plan::Result resultWithFinding(const std::string& name, plan::Verdict verdict, plan::Kind kind,
                               const std::string& message, const SourceLocation& location) {
  plan::Finding finding{.kind = kind, .message = message};
  if (location.line != 0) finding.labels.push_back({.site = {.location = location}});
  return {.name = name, .verdict = verdict, .findings = {finding}};
}

}  // namespace

plan::Result errorResult(const std::string& name, const std::string& message) {
  return {.name = name, .verdict = plan::Verdict::Error, .error = message};
}

plan::Result unknownResult(const std::string& name, const GaveUp& cause) {
  const plan::Kind kind =
      cause.reason == GaveUp::Reason::Limit ? plan::Kind::Limit : plan::Kind::Unsupported;
  plan::Result result =
      resultWithFinding(name, plan::Verdict::Unknown, kind, cause.what(), cause.location);
  result.findings.front().help = cause.help;
  return result;
}

plan::Result internalErrorResult(const std::string& name, const std::string& what) {
  return errorResult(name, "internal error: " + what +
                               ". This is a bug in clprove, and says nothing about the kernel");
}

plan::Result resultOfException(const std::string& name) {
  try {
    throw;
  } catch (const BuildError& error) {
    return resultWithFinding(name, plan::Verdict::Error, plan::Kind::BuildError, error.what(),
                             error.location);
  } catch (const Error& error) {
    return errorResult(name, error.what());
  } catch (const GaveUp& cause) {
    return unknownResult(name, cause);
  } catch (const std::bad_alloc&) {
    return unknownResult(name, {GaveUp::Reason::Limit, "the system refused the check more memory",
                                "check a smaller launch, or lower --jobs"});
  } catch (const std::exception& error) {
    return internalErrorResult(name, error.what());
  } catch (...) {
    return internalErrorResult(name, "an exception of unknown type");
  }
}

}  // namespace clprove::driver
