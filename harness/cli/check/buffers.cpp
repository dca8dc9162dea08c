#include "cli/check/buffers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>

#include "cli/check/contents.hpp"
#include "cli/check/element_types.hpp"
#include "cli/check/sides.hpp"
#include "driver/geometry.hpp"
#include "driver/variables.hpp"
#include "support/text.hpp"
#include "term/intervals.hpp"

namespace clprove::cli {
namespace {

using term::Term;

constexpr std::uint64_t kMaxBufferBytes = std::uint64_t{1} << 40;
constexpr std::uint64_t kMaxImageSide = std::uint64_t{1} << 30;

/// To say that a buffer has `n` elements is to say that `n` is a size that a buffer can have.
Term parseElementCount(Draft& draft, const std::string& name, std::string_view text,
                       std::uint64_t most, const char* unit) {
  term::Store& store = draft.store;
  Integer count = parseExpression(text, draft.names, store);
  const Term limit = store.constant(term::kI64, most);
  count.conditions.push_back(store.compare(term::Op::Ule, count.value, limit));
  term::Intervals intervals(store);
  Term possible = term::kTrue;
  for (const Term condition : count.conditions) {
    const std::optional<bool> truth = intervals.truth(condition);
    if (truth == false) throw Error(fmt::format("such a buffer has from 0 to {} {}s", most, unit));
    if (!truth) possible = store.both(possible, condition);
  }
  const std::string shown = store.isConstant(count.value)
                                ? std::to_string(store.immediate(count.value))
                                : std::string(text);
  draft.assume(fmt::format("{} has {} {}{}", name, shown, unit, shown == "1" ? "" : "s"), possible);
  return count.value;
}

/// The elements that a count of bytes holds.
Term parseByteCount(Draft& draft, const std::string& name, std::string_view text,
                    const term::Layout& element) {
  using term::Op;
  term::Store& store = draft.store;
  const Term bytes = parseElementCount(draft, name, text, kMaxBufferBytes, "byte");
  const term::Node product = store.node(bytes);
  if (product.op == Op::Mul && store.isConstant(product.b) &&
      store.immediate(product.b) % element.size == 0 &&
      store.immediate(product.b) <= kMaxBufferBytes) {
    return store.binary(Op::Mul, product.a,
                        store.constant(term::kI64, store.immediate(product.b) / element.size));
  }
  const Term size = store.constant(term::kI64, element.size);
  const Term isWhole = store.eq(store.binary(Op::URem, bytes, size), store.constant(term::kI64, 0));
  if (isWhole == term::kFalse) {
    throw Error(
        fmt::format("that counts bytes, and the reference takes each {} for a {}; to count "
                    "those, write {}={}:COUNT",
                    element.size, element.name, name, element.name));
  }
  if (isWhole != term::kTrue)
    draft.assume(fmt::format("{} is a multiple of {}", text, element.size), isWhole);
  return store.binary(Op::UDiv, bytes, size);
}

Term parseImageSize(Draft& draft, const Binding& binding, std::uint64_t most,
                    plan::BufferArgument& image) {
  term::Store& store = draft.store;
  const auto [sizes, open, isValid] =
      parseSides(binding.value, draft.names, store, kMaxImageSide, most);
  const plan::Extent& extent = image.image = sizes.extent;
  if ((image.openImage = open)) {
    draft.assume(fmt::format("{} has {} pixels", binding.name, binding.value), isValid);
    return store.binary(term::Op::Mul, store.binary(term::Op::Mul, (*open)[0], (*open)[1]),
                        (*open)[2]);
  }
  std::uint64_t pixels = 1;
  for (const std::uint64_t side : extent) {
    if (side == 0 || side > kMaxImageSide || side > most / pixels) {
      throw Error(fmt::format("an image has from 1 to {} pixels a side, and {} in all",
                              kMaxImageSide, most));
    }
    pixels *= side;
  }
  draft.assume(fmt::format("{} has {} pixels", binding.name,
                           driver::formatExtent(extent, sizes.dimensions)));
  return store.constant(term::kI64, pixels);
}

Binding openSidesOf(Draft& draft, const ir::Parameter& image, std::vector<OpenSide>& sides) {
  term::Store& store = draft.store;
  const auto is = [&](const char* type) {
    return image.declaration.find(type) != std::string::npos;
  };
  const unsigned count = is("image1d_t") || is("image1d_buffer_t")                           ? 1
                         : is("image1d_array_t") || is("image2d_t") || is("image2d_depth_t") ? 2
                                                                                             : 3;
  constexpr std::array kSides{".width", ".height", ".depth"};
  std::vector<std::string> names;
  for (const char* side : std::span(kSides).first(count)) {
    const std::string& name = names.emplace_back(image.name + side);
    draft.names[name] = {
        store.input(store.addSymbol({.name = name,
                                     .scalar = {term::kI32, true},
                                     .range = term::Symbol::Range{1, kMaxImageSide}}))};
    sides.push_back({image.name, name});
  }
  return {image.name, join(names, ",")};
}

plan::Argument bindShared(Draft& draft) {
  const std::string& text = draft.request.shared;
  try {
    return plan::LocalArgument{
        parseElementCount(draft, "dynamic shared memory", text, kMaxBufferBytes, "byte")};
  } catch (const Error& error) {
    throw Error(fmt::format("--shared {}: {}", quoteWord(text), error.what()));
  }
}

}  // namespace

plan::Argument bindVariable(Draft& draft, const ir::Function& function,
                            const ir::Parameter& parameter) {
  const auto isOfIt = [&](const Binding& value) { return isPartOf(value.name, parameter.name); };
  if (std::ranges::none_of(draft.request.values, isOfIt))
    return driver::bindVariable(draft.plan, function, parameter);
  plan::Buffer buffer = driver::variableBuffer(draft.store, function, parameter);
  bindContents(draft, buffer);
  draft.plan.buffers.push_back(std::move(buffer));
  return plan::BufferArgument{.buffer = static_cast<std::uint32_t>(draft.plan.buffers.size() - 1)};
}

plan::Argument bindMemory(Draft& draft, const ir::Parameter& parameter, const term::Layout& element,
                          std::vector<OpenSide>& sides) {
  term::Store& store = draft.store;
  const Binding* size = findBinding(draft.request.buffers, parameter.name);
  const Binding* contents = findBinding(draft.request.values, parameter.name);
  if (parameter.origin == ir::Parameter::Origin::DynamicShared && !draft.request.shared.empty())
    return bindShared(draft);
  const bool isImage = parameter.kind == ir::Parameter::Kind::Image;
  if (contents != nullptr && contents->value == "NULL" && !isImage) {
    draft.assume(parameter.name + " is NULL");
    return plan::NullArgument{};
  }
  Binding anySize;
  if (size == nullptr && isImage) size = &(anySize = openSidesOf(draft, parameter, sides));
  const TypedCount given = size != nullptr ? splitTypedCount(size->value) : TypedCount{};
  const bool countsBytes = element.size != parameter.layout.size;
  if (!given.type.empty() || element.name != parameter.layout.name)
    draft.assume(fmt::format("the elements of {} are of type {}", parameter.name, element.name));

  plan::BufferArgument argument{.buffer = static_cast<std::uint32_t>(draft.plan.buffers.size())};
  plan::Buffer buffer{.name = parameter.name, .element = element};
  if (size != nullptr && !given.count.empty()) {
    const std::uint64_t most = kMaxBufferBytes / std::max(element.size, 1U);
    buffer.count = blaming("--buffer", *size, [&] {
      return isImage       ? parseImageSize(draft, *size, most, argument)
             : countsBytes ? parseByteCount(draft, buffer.name, given.count, element)
                           : parseElementCount(draft, buffer.name, given.count, most, "element");
    });
  }
  if (isLocal(parameter)) {
    if (buffer.count == term::kNone) return plan::LocalArgument{};
    const Term stride = store.constant(term::kI64, element.size);
    return plan::LocalArgument{store.binary(term::Op::Mul, buffer.count, stride)};
  }
  bindContents(draft, buffer);
  draft.plan.buffers.push_back(std::move(buffer));
  return argument;
}

}  // namespace clprove::cli
