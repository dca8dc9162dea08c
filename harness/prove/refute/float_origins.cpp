#include "prove/refute/float_origins.hpp"

#include <fmt/core.h>

#include "term/float_bits.hpp"
#include "term/function.hpp"

namespace clprove::prove {

using term::Op;
using term::Term;

namespace {

std::string describeOperation(const term::Store& terms, const floats::Trace& trace,
                              Term operation) {
  const auto show = [&](Term term) -> std::string {
    if (term == term::kNone) return {};
    const term::Type type = terms.type(term);
    const long double value = trace.onDevice(term);
    return term::formatValue({type, terms.node(operation).op != Op::UToF},
                             type.isFloat() ? term::fromDouble(type, static_cast<double>(value))
                                            : static_cast<std::uint64_t>(value));
  };
  const term::Node& node = terms.node(operation);
  const std::string a = show(node.a);
  const std::string b = show(node.b);
  std::string text;
  if (node.op >= Op::FAdd && node.op <= Op::FDiv) {
    text = fmt::format("{} {} {}", a,
                       "+-*/"[static_cast<int>(node.op) - static_cast<int>(Op::FAdd)], b);
  } else if (node.op == Op::Fma || node.op == Op::FMulAdd) {
    text = fmt::format("{} * {} + {}", a, b, show(node.c));
  } else if (node.op == Op::FToF || node.op == Op::SToF || node.op == Op::UToF) {
    text = fmt::format("{} as {}", a,
                       node.type == term::kF16    ? "half"
                       : node.type == term::kBF16 ? "bfloat16"
                       : node.type == term::kF32  ? "float"
                                                  : "double");
  } else {
    const std::string_view name = node.op == Op::Call    ? term::name(term::Function{node.aux})
                                  : node.op == Op::FSqrt ? "sqrt"
                                                         : term::info(node.op).name;
    text = fmt::format("{}({}{}{})", name, a, b.empty() ? "" : ", ", b);
  }
  return text + " gives " + show(operation);
}

}  // namespace

floats::Trace traceOf(const explore::Context& context, Term term) {
  floats::Trace trace(context.terms, {&term, 1});
  trace.run([&](term::SymbolId symbol, std::uint64_t index) {
    return context.witness->inputs.get(context.terms, symbol, index);
  });
  return trace;
}

std::optional<FloatOrigin> locate(const explore::Context& context,
                                  const explore::Execution& execution, const floats::Trace& trace,
                                  floats::Origin origin) {
  constexpr std::array kDeeds{"makes most of the error", "underflows", "overflows",
                              "leaves the real numbers"};
  const auto& maker = context.replay.makers.get(origin.term);
  if (!maker) return std::nullopt;
  return FloatOrigin{
      *maker,
      {context.code[maker->launch]->siteOf(maker->pc),
       fmt::format("{} {} here: {}", execution.gridOf(maker->launch).itemName(maker->workItem),
                   kDeeds.at(static_cast<std::size_t>(origin.event)),
                   describeOperation(context.terms, trace, origin.term))}};
}

std::optional<StoredSpecial> findStoredSpecial(const Task& task, explore::Context& context,
                                               const explore::Execution& execution,
                                               explore::World& world) {
  constexpr unsigned kMostTraced = 16;
  unsigned traced = 0;
  for (std::uint32_t buffer = 0; buffer < task.plan.buffers.size(); ++buffer) {
    const plan::Buffer& planned = task.plan.buffers[buffer];
    explore::Storage& storage = world.buffers[buffer];
    if (!storage.listWrites()) continue;
    for (std::uint64_t at = storage.nextWritten(0);
         at != explore::Storage::kEnd && traced < kMostTraced;) {
      const std::uint64_t start = at - at % planned.element.size;
      for (const term::Field& field : planned.element.fields) {
        const term::Type type = field.scalar.type;
        if (!type.isFloat()) continue;
        const explore::Value value = storage.read({start + field.offset}, type, term::kTrue);
        const std::uint64_t bits = context.nominal(value).bits;
        if (value.isConcrete() || term::isFinite(type, bits) ||
            context.terms.has(value.term, term::kHasUninitialized))
          continue;
        ++traced;
        const floats::Trace trace = traceOf(context, value.term);
        if (auto origin = locate(context, execution, trace, trace.originOfSpecial(value.term))) {
          return StoredSpecial{
              fmt::format("{}{} is {}", planned.name,
                          planned.element.describe(static_cast<std::int64_t>(start + field.offset)),
                          term::formatValue(field.scalar, bits)),
              std::move(*origin)};
        }
      }
      at = storage.nextWritten(start + planned.element.size);
    }
  }
  return std::nullopt;
}

}  // namespace clprove::prove
