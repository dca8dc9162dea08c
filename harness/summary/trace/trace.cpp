#include "summary/trace/trace.hpp"

#include <algorithm>

#include "summary/trace/tracer.hpp"

namespace clprove::summary {

PathId Trace::commonAncestor(PathId a, PathId b) const {
  while (a != b) (a > b ? a : b) = paths[std::max(a, b)].parent;
  return a;
}

std::vector<PathId> Trace::between(PathId ancestor, PathId path) const {
  std::vector<PathId> nodes;
  for (; path != ancestor; path = paths[path].parent) nodes.push_back(path);
  std::reverse(nodes.begin(), nodes.end());
  return nodes;
}

std::vector<LoopId> Trace::nestOf(LoopId loop) const {
  std::vector<LoopId> nest(loops[loop].depth);
  for (; loop != 0; loop = loops[loop].parent) nest[loops[loop].depth - 1] = loop;
  return nest;
}

Trace traceOf(Setting& setting, Unrolling unrolling) { return Tracer(setting, unrolling).run(); }

}  // namespace clprove::summary
