#include <algorithm>
#include <bit>
#include <map>
#include <numeric>

#include "ir/passes/effects.hpp"
#include "ir/passes/passes.hpp"

namespace clprove::ir {

namespace {

/// The bytes that a plain access touches, or 0 for any other instruction.
std::uint64_t accessSize(const Instruction& instruction) {
  switch (instruction.opcode) {
    case Opcode::Load:
    case Opcode::Store: return instruction.type.bytes();
    case Opcode::Copy:
    case Opcode::Fill: return instruction.immediate;
    default: return 0;
  }
}

/// The private objects that every use names by a constant, in a valid access at a constant offset.
std::vector<bool> findCandidates(const Graph& graph) {
  const std::vector<Object>& objects = graph.function.objects;
  std::vector<bool> isCandidate;
  isCandidate.reserve(objects.size());
  for (const Object& object : objects)
    isCandidate.push_back(object.space == Space::Private && object.size != 0);

  std::multimap<Reg, Reg> sources;
  std::vector<Reg> escaping;
  for (const Block& block : graph.blocks) {
    for (const Instruction& in : block.code) {
      for (const Reg source : copiedOperands(in)) sources.emplace(in.result, source);
      for (const std::size_t position : objectOperands(in)) {
        const auto object = graph.valueOf(in.operands[position]);
        const auto offset =
            accessSize(in) != 0 ? graph.valueOf(in.operands[position + 1]) : std::nullopt;
        // CUDA's authors cast arrays to vectors, and count on their ending up in registers.
        const std::uint32_t needed = graph.function.isCuda ? 1 : in.alignment;
        if (!object || !offset || *offset % in.alignment != 0 ||
            !isValidAccess(objects[*object], *offset, accessSize(in), needed)) {
          escaping.push_back(in.operands[position]);
        }
      }
    }
  }
  while (!escaping.empty()) {
    const Reg reg = escaping.back();
    escaping.pop_back();
    if (const auto object = graph.valueOf(reg); object && *object < objects.size())
      isCandidate[*object] = false;
    while (auto source = sources.extract(reg)) escaping.push_back(source.mapped());
  }
  return isCandidate;
}

/// Rewrites the copies and fills of candidates as loads and stores of their fields.
class TransferSplitter {
 public:
  TransferSplitter(Graph& graph, const std::vector<bool>& isCandidate)
      : graph_(graph), isCandidate_(isCandidate) {}

  void run() {
    for (Block& block : graph_.blocks) {
      for (Instruction& instruction : std::exchange(block.code, {})) {
        const std::vector<term::Type> fields = piecesOf(instruction);
        if (fields.empty()) {
          block.code.push_back(std::move(instruction));
        } else {
          split(instruction, fields, block.code);
        }
      }
    }
  }

 private:
  static constexpr std::size_t kMaxPieces = 64;

  [[nodiscard]] bool isPrivate(Reg object) const {
    const auto index = graph_.valueOf(object);
    return index && graph_.function.objects[*index].space == Space::Private;
  }

  /// Only a Copy may carry uninitialised padding into shared memory.
  [[nodiscard]] bool mayStoreEveryByte(Reg destination) const {
    const auto index = graph_.valueOf(destination);
    if (!index) return false;
    const Object& object = graph_.function.objects[*index];
    if (isPrivate(destination)) return true;
    if (object.element.fields.size() > kMaxPieces) return false;
    for (std::uint32_t byte = 0; byte < object.element.size; ++byte) {
      if (object.element.isPadding(byte)) return false;
    }
    return true;
  }

  /// The widest field that starts at the offset and fits, or else a piece of what lies between.
  static term::Type pieceAt(const term::Layout& element, std::uint64_t offset, std::uint64_t room) {
    std::optional<term::Type> widest;
    for (const term::Field& field : element.fields) {
      const term::Type type = field.scalar.type;
      if (field.offset == offset && type.bytes() <= room &&
          (!widest || type.bits() > widest->bits()))
        widest = type;
    }
    if (widest) return *widest;
    for (const term::Field& field : element.fields) {
      if (field.offset > offset) room = std::min(room, field.offset - offset);
    }
    return term::Type::integer(
        8 * std::bit_floor(std::min({room, element.size - offset, std::uint64_t{8}})));
  }

  /// Scalars that cover the transfer exactly, or none if it is to stay.
  [[nodiscard]] std::vector<term::Type> piecesOf(const Instruction& in) const {
    const bool isConstantFill = in.opcode == Opcode::Fill && graph_.valueOf(in.operands[2]);
    if (in.opcode != Opcode::Copy && !isConstantFill) return {};
    for (const std::size_t position : objectOperands(in)) {
      const auto object = graph_.valueOf(in.operands[position]);
      if (!object || !isCandidate_[*object] || !mayStoreEveryByte(in.operands[0])) continue;
      const term::Layout& element = graph_.function.objects[*object].element;
      std::uint64_t at = graph_.valueOf(in.operands[position + 1]).value();
      const std::uint64_t end = at + in.immediate;
      std::vector<term::Type> pieces;
      for (; at < end && pieces.size() < kMaxPieces; at += pieces.back().bytes()) {
        if (!isPrivate(in.operands[0]) && element.isPadding(at)) break;
        pieces.push_back(pieceAt(element, at % element.size, end - at));
      }
      if (at == end) return pieces;
    }
    return {};
  }

  void split(const Instruction& transfer, const std::vector<term::Type>& fields,
             std::vector<Instruction>& code) {
    const auto access = [&](Opcode opcode, std::size_t position, term::Type type,
                            std::uint64_t at) {
      Reg offset = transfer.operands[position + 1];
      if (const auto base = graph_.valueOf(offset)) {
        offset = graph_.constant(term::kI64, *base + at);
      } else if (at != 0) {
        code.push_back({.opcode = Opcode::Index,
                        .result = graph_.newRegister(term::kI64),
                        .operands = {offset, graph_.constant(term::kI64, at)},
                        .type = term::kI64,
                        .site = transfer.site,
                        .immediate = 1});
        offset = code.back().result;
      }
      code.push_back({.opcode = opcode,
                      .operands = {transfer.operands[position], offset},
                      .type = type,
                      .site = transfer.site,
                      .alignment = static_cast<std::uint32_t>(
                          std::gcd<std::uint64_t>(transfer.alignment, at))});
    };
    std::vector<Reg> values;
    std::uint64_t at = 0;
    for (const term::Type type : fields) {
      if (transfer.opcode == Opcode::Fill) {
        values.push_back(graph_.constant(
            type, graph_.valueOf(transfer.operands[2]).value() * 0x0101010101010101));
      } else {
        access(Opcode::Load, 2, type, at);
        values.push_back(code.back().result = graph_.newRegister(type));
      }
      at += type.bytes();
    }
    at = 0;
    for (const Reg value : values) {
      access(Opcode::Store, 0, graph_.typeOf(value), at);
      code.back().operands.push_back(value);
      at += graph_.typeOf(value).bytes();
    }
  }

  Graph& graph_;
  const std::vector<bool>& isCandidate_;
};

struct Cell {
  term::Type type;
  Reg reg = kNoReg;
  std::uint32_t variable = 0;
};
using Cells = std::map<std::uint64_t, Cell>;  ///< By offset.

/// The cells of the candidates whose accesses coincide or are disjoint.
std::map<std::uint64_t, Cells> findCells(const Graph& graph, std::vector<bool> isCandidate) {
  std::map<std::uint64_t, Cells> found;
  for (const Block& block : graph.blocks) {
    for (const Instruction& in : block.code) {
      if (in.opcode == Opcode::Reset) found.try_emplace(in.immediate);
      for (const std::size_t position : objectOperands(in)) {
        const auto object = graph.valueOf(in.operands[position]);
        if (!object || !isCandidate[*object]) continue;
        const std::uint64_t offset = graph.valueOf(in.operands[position + 1]).value();
        const Cell& cell = found[*object].try_emplace(offset, Cell{in.type}).first->second;
        isCandidate[*object] = (in.opcode == Opcode::Load || in.opcode == Opcode::Store) &&
                               cell.type.bits() == in.type.bits();
      }
    }
  }
  const auto overlap = [](const auto& a, const auto& b) {
    return a.first + a.second.type.bytes() > b.first;
  };
  std::erase_if(found, [&](const auto& entry) {
    const Cells& cells = entry.second;
    return !isCandidate[entry.first] ||
           std::adjacent_find(cells.begin(), cells.end(), overlap) != cells.end();
  });
  return found;
}

Variable describeCell(const Object& object, std::uint64_t offset) {
  Variable variable = object.variable;
  const std::string path = object.element.describe(static_cast<std::int64_t>(offset));
  if (object.dimensions.empty()) variable.name += path.substr(path.find(']') + 1);
  if (object.dimensions.size() == 1) variable.name += path;
  return variable;
}

void undefine(const Cells& cells, std::uint32_t site, std::vector<Instruction>& code) {
  for (const auto& [offset, cell] : cells) {
    code.push_back({.opcode = Opcode::Undefine,
                    .result = cell.reg,
                    .type = cell.type,
                    .site = site,
                    .immediate = cell.variable});
  }
}

Instruction transfer(const Graph& graph, Reg to, Reg from, std::uint32_t site) {
  Instruction instruction = graph.move(to, from, site);
  if (graph.typeOf(to) != graph.typeOf(from)) {
    instruction.opcode = Opcode::Compute;
    instruction.op = term::Op::Bitcast;
  }
  return instruction;
}

}  // namespace

bool promoteObjects(Graph& graph) {
  const std::vector<bool> isCandidate = findCandidates(graph);
  TransferSplitter(graph, isCandidate).run();
  std::map<std::uint64_t, Cells> promoted = findCells(graph, isCandidate);

  std::vector<Instruction> code;
  for (auto& [object, cells] : promoted) {
    for (auto& [offset, cell] : cells) {
      cell.reg = graph.newRegister(cell.type);
      cell.variable = static_cast<std::uint32_t>(graph.function.variables.size());
      graph.function.variables.push_back(describeCell(graph.function.objects[object], offset));
    }
    undefine(cells, 0, code);
  }
  for (Block& block : graph.blocks) {
    for (Instruction& in : block.code) {
      const bool isAccess = in.opcode == Opcode::Load || in.opcode == Opcode::Store;
      const auto cells = promoted.find(isAccess ? graph.valueOf(in.operands[0]).value_or(0)
                                       : in.opcode == Opcode::Reset ? in.immediate
                                                                    : 0);
      if (cells == promoted.end()) {
        code.push_back(std::move(in));
      } else if (!isAccess) {
        undefine(cells->second, in.site, code);
      } else {
        const Reg cell = cells->second.at(graph.valueOf(in.operands[1]).value()).reg;
        code.push_back(in.opcode == Opcode::Load ? transfer(graph, in.result, cell, in.site)
                                                 : transfer(graph, cell, in.operands[2], in.site));
      }
    }
    block.code = std::exchange(code, {});
  }
  return !promoted.empty();
}

}  // namespace clprove::ir
