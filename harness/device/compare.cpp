#include "device/compare.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "device/bounds/encloser.hpp"
#include "term/float_bits.hpp"

namespace clprove::device {
namespace {

using term::Scalar;
using term::Type;

constexpr std::size_t kMismatchesShown = 8;

bool accepts(Expected expected, Type type, const Enclosure& actual) {
  if (!type.isFloat()) return actual.bits == expected.bits;
  const double centre = toDouble(type, expected.bits);
  if (std::isnan(centre) || actual.isNan()) return std::isnan(centre) && actual.isNan();
  if (std::isinf(centre)) return actual.range.contains(centre);
  const RealRange accepted = RealRange{centre, centre} + RealRange{-expected.bound, expected.bound};
  return actual.range.low <= accepted.high && accepted.low <= actual.range.high;
}

std::string format(Expected expected, Scalar scalar) {
  const std::string value = term::formatValue(scalar, expected.bits);
  return expected.bound == 0 ? value : fmt::format("{} ± {:.3g}", value, expected.bound);
}

std::string cellName(const RunFile::Buffer& buffer, std::int64_t offset) {
  return buffer.name + buffer.element.describe(offset);
}

}  // namespace

bool isObserved(const RunFile& file, const Trial& trial, std::uint32_t launch,
                std::uint32_t buffer) {
  const auto matches = [&](const auto& place) {
    return place.launch == launch && place.buffer == buffer;
  };
  const std::vector<Stretch>& stretches = trial.expected.stretches;
  return launch + 1 == file.launches.size() ||
         std::any_of(file.snapshots.begin(), file.snapshots.end(), matches) ||
         std::any_of(stretches.begin(), stretches.end(), matches);
}

std::optional<std::uint64_t> readCell(const RunFile& file, const Trial& trial,
                                      const Observation& observed, term::SymbolId symbol,
                                      std::uint64_t index) {
  const Type type = file.terms->symbol(symbol).scalar.type;
  const auto cellOf = [&](const Bytes& bytes) -> std::optional<std::uint64_t> {
    if (index >= bytes.size() / type.bytes()) return std::nullopt;
    return load(bytes, index * type.bytes(), type);
  };
  for (const plan::Snapshot& snapshot : file.snapshots)
    if (snapshot.symbol == symbol) {
      const auto found = observed.contents.find({snapshot.launch, snapshot.buffer});
      return found == observed.contents.end() ? std::nullopt : cellOf(found->second);
    }
  const auto given = trial.inputs.cells.find({symbol, index});
  if (given != trial.inputs.cells.end()) return given->second;
  for (std::size_t buffer = 0; buffer < file.buffers.size(); ++buffer)
    if (file.buffers[buffer].contents == symbol) return cellOf(trial.buffers[buffer]);
  return std::nullopt;
}

void Comparison::add(const Trial& trial, const Observation& observed) {
  ++runs_;
  if (!findings_.empty()) return;
  for (const auto& [buffer, offset] : observed.strayWrites)
    note({cellName(file_.buffers[buffer], offset), "untouched", "overwritten"});
  report(trial, "the device wrote outside a buffer");
  compareStretches(trial, observed);
  if (trial.expected.listsAllWrites) compareUntouched(trial, observed);
  compareClaims(trial, observed);
}

bool Comparison::counts(Expected expected) {
  ++(expected.acceptsAll() ? passedOver_ : compared_);
  return !expected.acceptsAll();
}

void Comparison::compareStretches(const Trial& trial, const Observation& observed) {
  for (const Stretch& stretch : trial.expected.stretches) {
    const RunFile::Buffer& buffer = file_.buffers[stretch.buffer];
    const Bytes& contents = observed.contents.at({stretch.launch, stretch.buffer});
    const Scalar scalar{stretch.type, buffer.element.cell().isSigned};
    for (std::size_t i = 0; i < stretch.values.size(); ++i) {
      const std::uint64_t offset = stretch.offset + i * stretch.type.bytes();
      const std::uint64_t bits = load(contents, offset, stretch.type);
      const Expected expected = stretch.values[i];
      if (counts(expected) && !accepts(expected, stretch.type, Enclosure::of(stretch.type, bits)))
        note({cellName(buffer, offset), format(expected, scalar), term::formatValue(scalar, bits)});
    }
  }
  report(trial, "the device's result is not the proved one");
}

void Comparison::compareUntouched(const Trial& trial, const Observation& observed) {
  const std::uint32_t last = file_.launches.size() - 1;
  for (std::uint32_t index = 0; index < file_.buffers.size(); ++index) {
    const RunFile::Buffer& buffer = file_.buffers[index];
    const Bytes& before = trial.buffers[index];
    Bytes after = observed.contents.at({last, index});
    for (const Stretch& stretch : trial.expected.stretches)
      if (stretch.buffer == index && stretch.launch == last)
        std::copy_n(before.begin() + stretch.offset, stretch.values.size() * stretch.type.bytes(),
                    after.begin() + stretch.offset);
    if (after == before) continue;
    const Scalar cell = buffer.element.cell();
    for (std::uint64_t offset = 0; offset + cell.type.bytes() <= after.size();
         offset += cell.type.bytes()) {
      const std::uint64_t was = load(before, offset, cell.type);
      const std::uint64_t is = load(after, offset, cell.type);
      if (was != is && !buffer.element.isPadding(offset))
        note({cellName(buffer, offset), term::formatValue(cell, was), term::formatValue(cell, is)});
    }
  }
  report(trial, "the device changed memory that the kernel never writes");
}

void Comparison::compareClaims(const Trial& trial, const Observation& observed) {
  Encloser enclose(
      *file_.terms,
      [&](term::SymbolId symbol, std::uint64_t index) {
        return readCell(file_, trial, observed, symbol, index);
      },
      file_.exactFloats ? term::View::Ieee : term::View::Real);
  std::optional<SourceLocation> firstWrong;
  for (std::size_t i = 0; i < file_.claims.size(); ++i) {
    const RunFile::Claim& claim = file_.claims[i];
    const Scalar scalar{file_.terms->type(claim.actual), claim.isSigned};
    const Enclosure actual = enclose(claim.actual);
    const Expected expected = actual.isKnown() ? trial.expected.claims[i] : Expected{};
    if (!counts(expected) || accepts(expected, scalar.type, actual)) continue;
    if (!firstWrong) firstWrong = claim.location;
    const std::uint64_t bits =
        actual.hasBits() ? actual.bits : fromDouble(scalar.type, actual.range.low);
    note({claim.label.empty() ? "the claim" : claim.label, format(expected, scalar),
          term::formatValue(scalar, bits)});
  }
  report(trial, "a claim fails on what the device returned");
  if (firstWrong && firstWrong->line != 0)
    findings_.back().labels.push_back({{*firstWrong, {}}, "claimed here"});
}

void Comparison::note(plan::Mismatch mismatch) {
  if (++wrong_ <= kMismatchesShown) noted_.push_back(std::move(mismatch));
}

void Comparison::report(const Trial& trial, const std::string& what) {
  if (noted_.empty()) return;
  plan::Finding finding;
  finding.kind = plan::Kind::DeviceMismatch;
  finding.message = fmt::format("{}: {} is {}, not {}", what, noted_[0].name, noted_[0].actual,
                                noted_[0].expected);
  finding.notes.push_back(fmt::format("on {} with {}, {} such {}", device_, trial.name, wrong_,
                                      wrong_ == 1 ? "value differs" : "values differ"));
  finding.help = "check the assumptions of the proof, then suspect the device's compiler";
  finding.explanation.mismatches = std::exchange(noted_, {});
  findings_.push_back(std::move(finding));
  wrong_ = 0;
}

Outcome Comparison::outcome() const {
  using Status = plan::DeviceCheck::Status;
  Outcome outcome{{Status::Matched, device_, runs_, {}}, findings_};
  if (!findings_.empty()) {
    outcome.check.status = Status::Mismatched;
    outcome.check.detail = findings_.front().message;
  } else if (compared_ == 0 && passedOver_ > 0) {
    outcome.check.status = Status::Skipped;
    outcome.check.detail = "the schedule or the device decides every result, so none was compared";
  }
  return outcome;
}

}  // namespace clprove::device
