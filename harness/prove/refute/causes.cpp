#include "prove/refute/causes.hpp"

#include <fmt/core.h>

#include <cstdlib>

namespace clprove::prove {

namespace {

constexpr std::int64_t kLanes = 16;
constexpr std::int64_t kBytesOfVector = 8 * kLanes;

std::int64_t linesBetween(const Site& a, const Site& b) {
  return std::int64_t{b.location.line} - a.location.line;
}

}  // namespace

Cause::Cause(const explore::ReplayedFault& fault)
    : kind_(fault.key.kind),
      severity_(fault.finding.severity),
      launch_(fault.key.launch),
      workItems_(fault.workItems),
      object_(fault.object),
      offset_(fault.offset) {
  for (const plan::Label& label : fault.finding.labels) sites_.push_back(label.site);
}

bool Cause::isSameAs(const Cause& other) const {
  if (kind_ != other.kind_ || severity_ != other.severity_ || launch_ != other.launch_ ||
      sites_.size() != other.sites_.size() || sites_.empty() ||
      sites_[0].location.file != other.sites_[0].location.file ||
      sites_[0].calls != other.sites_[0].calls)
    return false;
  const std::int64_t lines = linesBetween(sites_[0], other.sites_[0]);
  const bool isNextLane =
      !object_.empty() && object_ == other.object_ && std::abs(lines) < kLanes &&
      offset_ != other.offset_ && workItems_ == other.workItems_ &&
      std::abs(static_cast<double>(offset_) - static_cast<double>(other.offset_)) < kBytesOfVector;
  using enum plan::Kind;
  switch (kind_) {
    case OutOfBounds:
    case Misaligned: return isNextLane;
    case DataRace:
    case BenignRace: return isNextLane && linesBetween(sites_.back(), other.sites_.back()) == lines;
    case UninitializedRead:
      return sites_.size() > 1
                 ? sites_[1].location == other.sites_[1].location && std::abs(lines) < kLanes
                 : lines == 0;
    case DivisionByZero:
    case SignedOverflow: return lines == 0;
    default: return false;
  }
}

void addRepetition(plan::Finding& finding, const plan::Finding& other) {
  constexpr std::string_view kLead = "the same goes for other lanes or cells, at line";
  const std::uint32_t line = other.labels[0].site.location.line;
  if (line == finding.labels[0].site.location.line) return;
  for (std::string& note : finding.notes) {
    if (!note.starts_with(kLead)) continue;
    if (note.ends_with(fmt::format(" {}", line))) return;
    note = fmt::format("{}s {}, {}", kLead, note.substr(note.find(' ', kLead.size()) + 1), line);
    return;
  }
  finding.notes.push_back(fmt::format("{} {}", kLead, line));
}

}  // namespace clprove::prove
