#pragma once

#include <optional>
#include <string>
#include <variant>
#include "base/time.hpp"

namespace overrun {

enum class Side { a, b };

// What stands behind a test's verdict. report/comparison_text.cpp puts it into words.
namespace comparison_evidence {

/// One side has no result at all. The counts are those of the other side's builds.
struct MissingOnSide {
  Side side = Side::a;
  std::size_t failing_builds = 0;
  std::size_t builds = 0;
};
struct NoResultInBuild {
  std::string build;
  std::optional<Day> since;  // empty if it never had one
};
struct FailedInBuild {
  Side side = Side::a;
  std::string build;
  std::size_t failures = 0;
  std::size_t runs = 0;
  Day last_day{};
  std::string last_site;
};
/// No pair of alike builds has results on both sides.
struct NoAlikePair {};
struct FailsInUnpaired {
  std::string build;
};
/// There is a ratio of times, but no interval.
struct TooFewNights {};
/// The pairs of builds have different ratios.
struct RatiosDisagree {};
/// A case that seems missing may only lack a stored output.
struct CaseMayBeUnstored {};

using Any = std::variant<MissingOnSide, NoResultInBuild, FailedInBuild, NoAlikePair,
                         FailsInUnpaired, TooFewNights, RatiosDisagree, CaseMayBeUnstored>;

}  // namespace comparison_evidence
}  // namespace overrun
