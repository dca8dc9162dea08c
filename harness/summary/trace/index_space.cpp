#include "summary/trace/setting.hpp"

namespace clprove::summary {

namespace {

constexpr std::uint64_t kLargestChosenGroup = 4096;

}  // namespace

IndexSpace::IndexSpace(explore::Session& session, Symbols& symbols, const plan::Launch& launch,
                       const plan::OpenExtent& globalSize, const ir::Function& function,
                       const Pins& pins)
    : global(globalSize),
      terms_(session.terms),
      geometry_(launch.geometry),
      subGroupSize_(pins.subGroupSize) {
  std::optional<plan::Extent> given =
      geometry_.local ? geometry_.local : function.requiredLocalSize;
  if (!given && launch.role == plan::Launch::Role::Kernel) given = pins.localSize;
  const bool tellsGroups = session.codeOf(function).facts.dependsOnGroups;
  if (!tellsGroups) given = {1, 1, 1};
  mayBePartial_ = function.allowsPartialGroups && function.isKernel;
  const auto upTo = [&](Origin origin, std::uint64_t low, std::uint64_t high) {
    origin.isSigned = false;
    return low >= high ? number(low) : symbols.add(term::kI64, std::move(origin), {{low, high}});
  };
  const auto call = [&](const char* name, unsigned d) {
    return std::string(name) + "(" + std::to_string(d) + ")";
  };
  Term groupSize = number(1);
  for (unsigned d = 0; d < 3; ++d) {
    const std::uint64_t most =
        std::min(geometry_.global[d], session.intervals.of(global[d]).unsignedHigh);
    const std::uint64_t side = given ? (*given)[d] : std::min(most, kLargestChosenGroup);
    local[d] = given
                   ? number(side)
                   : upTo({.kind = Origin::Kind::Size, .name = call("get_local_size", d)}, 1, side);
    const Term rounded = mayBePartial_ ? terms_.binary(Op::Add, global[d],
                                                       terms_.binary(Op::Sub, local[d], number(1)))
                                       : global[d];
    groups[d] = terms_.binary(Op::UDiv, rounded, local[d]);
    if (!given && !mayBePartial_) {
      groups[d] = upTo({.kind = Origin::Kind::Size, .name = call("get_num_groups", d)}, 1, most);
      premises.push_back(terms_.eq(terms_.binary(Op::Mul, groups[d], local[d]), global[d]));
    }
    groupSize = terms_.binary(Op::Mul, groupSize, local[d]);
    localId[d] = upTo({.kind = Origin::Kind::Id,
                       .index = d,
                       .name = call("get_local_id", d),
                       .own = {static_cast<std::uint8_t>(1U << d)}},
                      0, side - 1);
    groupId[d] = upTo({.kind = Origin::Kind::Id,
                       .index = 3 + d,
                       .name = call(tellsGroups ? "get_group_id" : "get_global_id", d),
                       .own = {static_cast<std::uint8_t>(8U << d)}},
                      0, (std::max<std::uint64_t>(most, 1) - 1) / (given ? side : 1));
    validity.push_back(terms_.compare(Op::Ult, localId[d], local[d]));
    validity.push_back(terms_.compare(Op::Ult, groupId[d], groups[d]));
    if (mayBePartial_ || !given)
      validity.push_back(terms_.compare(
          Op::Ult, terms_.binary(Op::Add, terms_.binary(Op::Mul, groupId[d], local[d]), localId[d]),
          global[d]));
  }
  if (!given) premises.push_back(terms_.compare(Op::Ule, groupSize, number(kLargestChosenGroup)));
}

Term IndexSpace::sizeOfGroup(unsigned dimension) const {
  const Term full = local[dimension];
  if (!mayBePartial_ || terms_.binary(Op::URem, global[dimension], full) == number(0)) return full;
  return terms_.binary(
      Op::UMin, full,
      terms_.binary(Op::Sub, global[dimension], terms_.binary(Op::Mul, groupId[dimension], full)));
}

Term IndexSpace::answer(ir::Query query, std::uint64_t dimension) const {
  using ir::Query;
  const auto sum = [&](Term a, Term b) { return terms_.binary(Op::Add, a, b); };
  const auto product = [&](Term a, Term b) { return terms_.binary(Op::Mul, a, b); };
  const auto index = [&] {
    return sum(product(sum(product(localId[2], sizeOfGroup(1)), localId[1]), sizeOfGroup(0)),
               localId[0]);
  };
  const auto items = [&] {
    return product(product(sizeOfGroup(0), sizeOfGroup(1)), sizeOfGroup(2));
  };
  const Term lanes = number(subGroupSize_);
  // The dimensions past the last behave like one of size 1.
  const bool exists = dimension < 3;
  const unsigned d = exists ? dimension : 0;
  switch (query) {
    case Query::GlobalId:
      return exists
                 ? sum(sum(product(groupId[d], local[d]), localId[d]), number(geometry_.offset[d]))
                 : number(0);
    case Query::LocalId: return exists ? localId[d] : number(0);
    case Query::GroupId: return exists ? groupId[d] : number(0);
    case Query::GlobalSize: return exists ? global[d] : number(1);
    case Query::LocalSize: return exists ? sizeOfGroup(d) : number(1);
    case Query::EnqueuedLocalSize: return exists ? local[d] : number(1);
    case Query::GroupCount: return exists ? groups[d] : number(1);
    case Query::GlobalOffset: return number(exists ? geometry_.offset[d] : 0);
    case Query::Dimensions: return number(geometry_.dimensions);
    case Query::SubGroupId: return terms_.binary(Op::UDiv, index(), lanes);
    case Query::SubGroupLocalId: return terms_.binary(Op::URem, index(), lanes);
    case Query::SubGroupSize:
      return terms_.binary(
          Op::UMin, lanes,
          terms_.binary(Op::Sub, items(), product(terms_.binary(Op::UDiv, index(), lanes), lanes)));
    case Query::MaxSubGroupSize: return lanes;
    case Query::SubGroupCount:
      return terms_.binary(Op::UDiv, sum(items(), number(subGroupSize_ - 1)), lanes);
  }
  return kNone;
}

}  // namespace clprove::summary
