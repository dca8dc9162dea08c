#include "driver/cache.hpp"

#include <fmt/core.h>

#include <functional>
#include <string_view>

#include "plan/json/forms.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/version.hpp"

namespace clprove::driver {
namespace {

constexpr std::size_t kDigestLength = 16;

std::string digest(std::string_view bytes) {
  return fmt::format("{:0{}x}", std::hash<std::string_view>{}(bytes), kDigestLength);
}

plan::Description savedForm(std::string& key, Proof& proof) {
  return [&](const plan::Archive& archive) {
    archive.header("clprove-cache", 1);
    archive.field("key", key).field("result", proof.result).field("runFiles", proof.runFiles);
  };
}

}  // namespace

std::string identifyBuild() {
  return fmt::format("{} {}", version(), digest(readFile("/proc/self/exe")));
}

CacheEntry::CacheEntry(const std::string& folder, const std::string& build, plan::Plan plan,
                       const std::vector<std::string>& fingerprints, plan::Settings settings,
                       bool withRunFiles) {
  // A proof holds whatever its budget was, and whatever the comments say. Run files hold the
  // source.
  settings.timeoutSeconds = 0;
  settings.maxMemoryMib = 0;
  if (!withRunFiles) {
    for (Program& program : plan.programs) program = {.options = program.options};
  }
  const std::vector<std::string> parts{build, withRunFiles ? "run files" : "",
                                       plan::encode(fingerprints), plan::encode(settings),
                                       plan::encode(plan)};
  key_ = plan::encode(parts);
  path_ = joinPath(folder, digest(key_) + ".proof");
}

std::optional<Proof> CacheEntry::load() const {
  try {
    // The first line is a digest of the rest, against damage that would still parse.
    const std::string contents = readFile(path_);
    const std::string_view body = std::string_view(contents).substr(contents.find('\n') + 1);
    if (!contents.starts_with(digest(body) + "\n")) return std::nullopt;
    std::string key;
    Proof proof;
    plan::readDocument(body, savedForm(key, proof));
    if (key != key_) return std::nullopt;
    proof.result.cached = true;
    return proof;
  } catch (const Error&) {
    return std::nullopt;
  }
}

void CacheEntry::store(const Proof& proof) const {
  if (proof.result.verdict != plan::Verdict::Proved) return;
  std::string key = key_;
  Proof copy = proof;
  const std::string body = plan::writeDocument(savedForm(key, copy));
  try {
    writeFileAtomically(path_, digest(body) + "\n" + body);
  } catch (const Error& error) {
    fmt::print(stderr, "warning: the proof was not cached: {}\n", error.what());
  }
}

}  // namespace clprove::driver
