#include "model/recording.hpp"

#include <fmt/core.h>

#include <atomic>
#include <utility>

#include "model/kernel_folders.hpp"
#include "support/error.hpp"

namespace clprove::model {
namespace {

thread_local Recording* active = nullptr;
std::atomic<std::uint32_t> lastRun = 0;

}  // namespace

Recording::Recording(std::vector<std::size_t> wantedOptions)
    : run(++lastRun), wanted(std::move(wantedOptions)), outer_(std::exchange(active, this)) {}

Recording::~Recording() { active = outer_; }

Recording& Recording::current() {
  if (active == nullptr) throw Error("a symbolic value can be used only while a model's body runs");
  return *active;
}

Recording& Recording::owning(std::uint32_t run) {
  Recording& recording = current();
  if (recording.run != run) {
    throw Error(
        "a value or buffer was kept from an earlier run of a model's body; the body runs more than "
        "once, so do not keep them in static variables");
  }
  return recording;
}

term::Scalar scalarOf(detail::Type type) {
  using Kind = detail::Type::Kind;
  if (type.kind == Kind::Bool) return {term::kBool, false};
  if (type.isBfloat) return {term::kBF16, false};
  if (type.kind == Kind::Float) return {term::Type::floating(8 * type.bytes), false};
  return {term::Type::integer(8 * type.bytes), type.kind == Kind::Signed};
}

std::string typeName(term::Scalar scalar) {
  const unsigned bits = scalar.type.bits();
  if (scalar.type == term::kBF16) return "bfloat16";
  if (scalar.type.isFloat()) return bits == 16 ? "half" : bits == 32 ? "float" : "double";
  if (bits == 1) return "bool";
  const std::string name = bits == 8 ? "char" : bits == 16 ? "short" : bits == 32 ? "int" : "long";
  return scalar.isSigned ? name : "u" + name;
}

SourceLocation locationOf(Where where) { return {shortPath(where.file), where.line, 0}; }

void misuse(Where where, const std::string& message) {
  throw Misuse(fmt::format("{}:{}: {}", shortPath(where.file), where.line, message));
}

}  // namespace clprove::model
