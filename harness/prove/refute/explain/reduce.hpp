#pragma once

#include <algorithm>
#include <vector>

namespace clprove::prove {

/// Drops ever smaller runs of `items` for as long as `holds` stays true of the rest, asking at most
/// `tries` times.
template <class T, class Holds>
std::vector<T> reduce(std::vector<T> items, unsigned tries, Holds holds) {
  for (std::size_t run = items.size(); run > 1;) {
    run = (std::min(run, items.size()) + 1) / 2;
    for (std::size_t start = 0; start < items.size() && items.size() > 1 && tries > 0; --tries) {
      std::vector<T> rest = items;
      rest.erase(rest.begin() + start, rest.begin() + std::min(start + run, rest.size()));
      if (!rest.empty() && holds(rest))
        items = std::move(rest);
      else
        start += run;
    }
  }
  return items;
}

}  // namespace clprove::prove
