#pragma once

#include "support/harness.hpp"

namespace overrun::test {

/// What a test really takes once a row of `advise` is followed, going by the `runs` and `cases` of
/// a run without a limit. For a split, it is the slowest part.
inline double seconds_after_advice(const Json& advice, const JsonRows& runs,
                                   const JsonRows& cases) {
  const auto test = advice["test"].text();
  const auto seconds_of = [&](const Json& names) {
    double sum = 0;
    for (const auto& name : texts(names))
      sum += *cases.where({{"test", test}, {"case", name}})["seconds"].number();
    return sum;
  };
  double rest = *runs.where({{"test", test}})["seconds"].number() - seconds_of(advice["disable"]);
  double slowest = 0;
  for (const auto& part : advice["parts"].items()) {
    rest -= seconds_of(part["cases"]);
    slowest = std::max(slowest, seconds_of(part["cases"]));
  }
  return std::max(slowest, rest);
}

}  // namespace overrun::test
