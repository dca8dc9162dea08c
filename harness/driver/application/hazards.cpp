#include "driver/application/hazards.hpp"

#include <fmt/core.h>

#include <memory>
#include <set>

#include "driver/application/command_use.hpp"
#include "driver/failure.hpp"
#include "driver/sources.hpp"

namespace clprove::driver {
namespace {

using capture::Hazard;

constexpr const char* kOrderCheck = "command order";

std::string nameOf(const capture::Party& party) {
  return party.launch.empty() ? party.name : "the launch of " + party.name;
}

/// Hazards of one subject are reported once.
std::string subjectOf(const Hazard& hazard) {
  std::set<std::string> sides;
  for (std::size_t side = 0; side < 2; ++side)
    sides.insert(fmt::format("{} {}", hazard.parties[side].name, hazard.uses[side].argument));
  return fmt::format("{} {} {}", static_cast<int>(hazard.kind), *sides.begin(), *sides.rbegin());
}

plan::Finding findingAbout(const Hazard& hazard, std::string message) {
  plan::Finding finding{.kind = plan::Kind::DataRace, .message = std::move(message)};
  for (const capture::Party& party : hazard.parties)
    if (party.number != 0)
      finding.notes.push_back(fmt::format("{} is the program's command {}, in queue {}",
                                          nameOf(party), party.number, party.queue));
  if (hazard.kind == Hazard::Kind::Mapped)
    finding.help = "unmap the memory before the second command";
  else if (hazard.kind == Hazard::Kind::Unawaited)
    finding.help = "make the call blocking, or wait for its event before the data is used";
  else if (hazard.parties[0].queue == hazard.parties[1].queue)
    finding.help = "the queue is out of order; pass the first command's event to the second";
  else
    finding.help = "pass the first command's event to the second, or call clFinish between them";
  return finding;
}

/// From the first to past the last byte of the touches, or of those that write.
std::optional<ByteSet::Run> hullOf(const CommandUse::Touches& touches, bool onlyWrites) {
  std::optional<ByteSet::Run> hull;
  for (const Touch& touch : touches.all) {
    if (onlyWrites && !touch.writes) continue;
    const ByteSet::Run own{touch.bytes.runs().front().first, touch.bytes.runs().back().end};
    hull = {std::min(own.first, hull.value_or(own).first),
            std::max(own.end, hull.value_or(own).end)};
  }
  return hull;
}

/// The two sides of a hazard.
class Encounter {
 public:
  Encounter(Examination& examination, const Hazard& hazard)
      : hazard_(hazard),
        sides_{{{examination, hazard.parties[0], hazard.uses[0]},
                {examination, hazard.parties[1], hazard.uses[1]}}} {}

  /// By their code alone, and so for any arguments.
  [[nodiscard]] bool isHarmless() const {
    const ParameterUse& a = sides_[0].mayDo();
    const ParameterUse& b = sides_[1].mayDo();
    const bool conflicts = (a.writes && (b.reads || b.writes)) || (a.reads && b.writes);
    return !conflicts || !(a.isPlain || b.isPlain || a.hasGroupAtomics || b.hasGroupAtomics);
  }

  /// It is a warning if it rests on contents that were not captured.
  std::optional<plan::Finding> findRace(bool allGroups) {
    touches_ = {sides_[0].touches(allGroups), sides_[1].touches(allGroups)};
    for (const Touch& a : touches_[0].all)
      for (const Touch& b : touches_[1].all)
        if ((a.writes || b.writes) && !(a.isAtomic && b.isAtomic))
          if (const auto byte = a.bytes.firstInCommon(b.bytes)) return describe({&a, &b}, *byte);
    return std::nullopt;
  }

  /// After `findRace` has found none in all groups: whether no contents and no schedule gives one.
  /// The touches that were seen are the guess, and the prover shows that it holds.
  [[nodiscard]] bool areProvedApart() const {
    if (touches_[0].areExhaustive && touches_[1].areExhaustive) return true;
    for (std::size_t known = 0; known < 2; ++known) {
      if (!touches_[known].areExhaustive) continue;
      const auto written = hullOf(touches_[known], true);
      const auto touched = hullOf(touches_[known], false);
      const CommandUse& other = sides_[1 - known];
      return (!written || other.avoids(*written, false)) &&
             (!touched || other.avoids(*touched, true));
    }
    const std::array hulls{hullOf(touches_[0], false), hullOf(touches_[1], false)};
    if (!hulls[0] || !hulls[1]) return false;
    const std::size_t low = hulls[0]->first < hulls[1]->first ? 0 : 1;
    return std::ranges::any_of(
        std::set{hulls[low]->end, hulls[1 - low]->first}, [&](std::uint64_t border) {
          return sides_[low].avoids({border, plan::Prohibition::kToTheEnd}, false) &&
                 sides_[1 - low].avoids({0, border}, false);
        });
  }

  void attachSourcesTo(plan::Result& result) const {
    std::vector<Program> programs;
    for (const CommandUse& side : sides_)
      if (side.program() != nullptr) programs.push_back(*side.program());
    attachSources(result, programs);
  }

 private:
  [[nodiscard]] plan::Finding describe(std::array<const Touch*, 2> touches,
                                       std::uint64_t byte) const {
    std::string cell = sides_[0].cellAt(byte);
    if (cell.empty()) cell = sides_[1].cellAt(byte);
    if (cell.empty())
      cell = hazard_.uses[0].area.memory == capture::Area::kHostMemory
                 ? "host memory"
                 : fmt::format("byte {} of one buffer", byte);
    const auto verb = [&](std::size_t side) { return touches[side]->writes ? "writes" : "reads"; };
    const std::array names{nameOf(hazard_.parties[0]), nameOf(hazard_.parties[1])};
    plan::Finding finding = findingAbout(
        hazard_,
        hazard_.kind == Hazard::Kind::Mapped
            ? fmt::format("data race on {}: {} {} it while {} has it mapped for {}", cell, names[1],
                          verb(1), names[0], touches[0]->writes ? "writing" : "reading")
            : fmt::format("data race on {}: {} {} it, {} {} it, and nothing orders the "
                          "two commands",
                          cell, names[0], verb(0), names[1], verb(1)));
    for (std::size_t side = 0; side < 2; ++side)
      if (sides_[side].program() != nullptr)
        finding.labels.push_back(
            {touches[side]->site,
             fmt::format("command {} {} here", hazard_.parties[side].number, verb(side))});
    if (!touches_[0].areReal || !touches_[1].areReal) finding.severity = plan::Severity::Warning;
    return finding;
  }

  const Hazard& hazard_;
  std::array<CommandUse, 2> sides_;
  std::array<CommandUse::Touches, 2> touches_;
};

class HazardJudge {
 public:
  explicit HazardJudge(Examination& examination) : examination_(examination) {}

  /// Nothing if no hazard is a race. The ends of all launches are tried first, so that a large one
  /// cannot keep a plain race from being found.
  std::optional<plan::Result> judge(const std::vector<const Hazard*>& hazards) && {
    for (const bool allGroups : {false, true}) {
      for (const Hazard* hazard : hazards) {
        if (reported_.contains(subjectOf(*hazard))) continue;
        try {
          examine(*hazard, allGroups);
        } catch (const GaveUp& cause) {
          if (allGroups) doubt(*hazard, cause.what());
        }
      }
    }
    if (result_.findings.empty()) return std::nullopt;
    return std::move(result_);
  }

 private:
  void examine(const Hazard& hazard, bool allGroups) {
    if (hazard.kind == Hazard::Kind::Unawaited) return warnOfUnawaited(hazard);
    Encounter encounter(examination_, hazard);
    if (encounter.isHarmless()) return;
    if (std::optional<plan::Finding> race = encounter.findRace(allGroups)) {
      const bool isCertain = race->severity == plan::Severity::Error;
      reported_.insert(subjectOf(hazard));
      result_.findings.push_back(std::move(*race));
      encounter.attachSourcesTo(result_);
      if (isCertain)
        result_.verdict = plan::Verdict::Refuted;
      else
        doubt(hazard, "they do for some contents, and the program's own were not captured");
    } else if (allGroups && !encounter.areProvedApart()) {
      doubt(hazard, "they did not in this run, but the bytes that they touch may vary");
    } else if (allGroups && hazard.standsForMore) {
      doubt(hazard, "there are too many such pairs of commands to check them all");
    }
  }

  /// The host's own accesses are not seen, so this refutes nothing.
  void warnOfUnawaited(const Hazard& hazard) {
    const std::string other = hazard.parties[0].number == 0
                                  ? ""
                                  : " and with " + nameOf(hazard.parties[0]) + " before it";
    plan::Finding race = findingAbout(
        hazard, fmt::format("the program does not wait for {}, so any use of that data is a data "
                            "race with it{}",
                            nameOf(hazard.parties[1]), other));
    race.severity = plan::Severity::Warning;
    result_.findings.push_back(std::move(race));
    addLimit(hazard, "whether the program uses the data of a transfer cannot be seen", "");
  }

  void doubt(const Hazard& hazard, const std::string& reason) {
    addLimit(hazard,
             fmt::format("nothing orders {} and {}, which share memory and may race: {}",
                         nameOf(hazard.parties[0]), nameOf(hazard.parties[1]), reason),
             "order them by an event, or give each a sub-buffer of its own");
  }

  void addLimit(const Hazard& hazard, const std::string& message, const std::string& help) {
    reported_.insert(subjectOf(hazard));
    result_.findings.push_back(
        unknownResult("", {GaveUp::Reason::Limit, message, help}).findings.at(0));
  }

  Examination& examination_;
  plan::Result result_{.name = kOrderCheck, .verdict = plan::Verdict::Unknown};
  std::set<std::string> reported_;
};

}  // namespace

std::optional<Job> hazardsJob(const capture::Recording& recording, const capture::Request& request,
                              const std::map<capture::BlobName, Program>& programs,
                              const plan::Settings& settings) {
  const auto isWanted = [&](const capture::Party& party) {
    return request.kernels.empty() || (!party.launch.empty() && request.wants(party.name));
  };
  std::vector<const Hazard*> hazards;
  for (const Hazard& hazard : recording.hazards)
    if (std::ranges::any_of(hazard.parties, isWanted)) hazards.push_back(&hazard);
  const bool isWaived = std::ranges::any_of(settings.waivers, [](const plan::Waiver& waiver) {
    return waiver.kind == plan::Kind::DataRace && !waiver.line;
  });
  if (hazards.empty() || isWaived) return std::nullopt;

  // It takes many plans, and whether there is a result is known only at the end.
  const auto result = std::make_shared<plan::Result>();
  Job job{.name = kOrderCheck, .settings = settings, .onDevice = false};
  job.makePlan = [&, hazards, result](Compiler& compiler) {
    const Budget budget(settings.timeoutSeconds, settings.maxMemoryMib);
    Examination examination{recording.journal(), programs, settings, budget, compiler};
    std::optional<plan::Result> found = HazardJudge(examination).judge(hazards);
    if (!found) throw NothingToCheck{};
    *result = std::move(*found);
    return plan::Plan{};
  };
  job.decide = [result](const prove::Task&, const prove::EvidenceSink&) { return *result; };
  return job;
}

}  // namespace clprove::driver
