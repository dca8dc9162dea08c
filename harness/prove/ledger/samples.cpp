#include "prove/ledger/samples.hpp"

#include <algorithm>
#include <bit>

#include "plan/open_sizes.hpp"
#include "summary/summary.hpp"
#include "support/text.hpp"
#include "term/evaluate.hpp"

namespace clprove::prove {

namespace {

constexpr std::uint64_t kWorkOfSample = 1 << 17;
constexpr std::uint64_t kUsualGroup = 16;
constexpr std::uint64_t kLargestSampledSize = 1 << 15;

/// Sizes multiply, so several of them stay smaller.
std::vector<std::uint64_t> wishedSizes(const plan::Launch& launch, std::size_t scalars) {
  const plan::Geometry& geometry = launch.geometry;
  const std::uint64_t group = geometry.local ? (*geometry.local)[0] : kUsualGroup;
  std::vector<std::uint64_t> sizes{0, 1, 2, 3, 5, group - 1, group, group + 1, 2 * group + 3};
  if (!launch.openGlobal && scalars == 1)
    sizes.insert(sizes.end(), {geometry.global[0] + 1, 2 * geometry.global[0] + 3});
  std::erase_if(sizes, [&](std::uint64_t size) { return size > kLargestSampledSize; });
  return sizes;
}

}  // namespace

std::vector<term::Assignment> sampleScalars(const Task& task, explore::Session& session,
                                            const std::vector<term::SymbolId>& scalars,
                                            term::Term assumed) {
  constexpr std::uint64_t kLargestOther = 19;
  const term::Store& terms = session.terms;
  const std::vector<std::uint64_t> sizes =
      wishedSizes(task.plan.launches[task.lastKernel()], scalars.size());
  std::vector<term::Assignment> samples;
  for (std::size_t round = 0; round < sizes.size(); ++round) {
    term::Assignment wish;
    for (std::size_t at = 0; at < scalars.size(); ++at) {
      // One scalar after another is the large one.
      const bool isLarge = at == round % scalars.size() || sizes[round] <= kLargestOther;
      const std::uint64_t size =
          !isLarge
              ? 3 + (at + round) % 4
              : sizes[round] + (round < 2 || at == round % scalars.size() ? 0 : (at + round) % 3);
      const term::Symbol& symbol = terms.symbol(scalars[at]);
      const std::uint64_t least = term::Assignment{}.get(terms, scalars[at], 0);
      const std::uint64_t room =
          ((symbol.range ? symbol.range->high : symbol.scalar.type.mask() >> 1) - least) &
          symbol.scalar.type.mask();
      wish.cells[{scalars[at], 0}] =
          (least + std::min(room, size > least ? size - least : round)) & symbol.scalar.type.mask();
    }
    if (term::Evaluator(terms, wish)(assumed) == 0) {
      try {
        const Fuel fuel(task.budget, kWorkOfSample);
        const std::optional<term::Assignment> near =
            summary::scalarsNear(session, task.plan, task.code, task.lastKernel(), assumed, wish);
        if (!near) continue;
        for (auto& [cell, bits] : wish.cells) bits = near->get(terms, cell.first, 0);
      } catch (const GaveUp&) {
        continue;
      }
    }
    if (std::ranges::none_of(samples,
                             [&](const term::Assignment& one) { return one.cells == wish.cells; }))
      samples.push_back(std::move(wish));
  }
  if (samples.empty()) {
    samples.emplace_back();
    for (const term::SymbolId scalar : scalars)
      samples[0].cells[{scalar, 0}] = term::Assignment{}.get(terms, scalar, 0);
  }
  return samples;
}

double elementsAt(const Task& task, const term::Assignment& values) {
  term::Evaluator evaluate(*task.plan.terms, values);
  double elements = 0;
  for (const plan::Buffer& buffer : task.plan.buffers)
    elements += buffer.count == term::kNone ? 0 : static_cast<double>(evaluate(buffer.count));
  for (std::uint32_t launch = 0; launch < task.plan.launches.size(); ++launch) {
    const plan::Extent global = plan::geometryAt(task.plan, launch, values).global;
    elements += static_cast<double>(global[0]) * global[1] * global[2];
  }
  return elements;
}

std::optional<term::Assignment> raised(const Task& task, term::Assignment values,
                                       term::SymbolId scalar, term::Term assumed,
                                       std::uint64_t mostElements) {
  const term::Store& terms = *task.plan.terms;
  const term::Symbol& symbol = terms.symbol(scalar);
  const term::Type type = symbol.scalar.type;
  std::uint64_t& value = values.cells.at({scalar, 0});
  const std::uint64_t start = value;
  const std::uint64_t room =
      ((symbol.range ? symbol.range->high : type.mask() >> 1) - start) & type.mask();
  // A step that is a power of two keeps a multiple a multiple.
  for (std::uint64_t step = std::min(room, mostElements); step != 0;
       step = std::bit_floor(step - 1)) {
    value = (start + step) & type.mask();
    if (elementsAt(task, values) <= mostElements && term::Evaluator(terms, values)(assumed) != 0)
      return values;
  }
  return std::nullopt;
}

std::string describeScalars(const term::Store& terms, const term::Assignment& values) {
  std::vector<std::string> parts;
  for (const auto& [cell, bits] : values.cells)
    parts.push_back(terms.symbol(cell.first).name + "=" +
                    term::formatValue(terms.symbol(cell.first).scalar, bits));
  return join(parts, ", ");
}

}  // namespace clprove::prove
