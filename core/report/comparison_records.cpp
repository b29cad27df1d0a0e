#include "report/comparison_records.hpp"
#include <fmt/format.h>

namespace overrun {

Record comparison_record(const std::string& project, const std::string& test,
                         const std::string& case_name, const ComparedTest& row,
                         const Pairing& pairing, const Ratio& overall) {
  const auto& times = row.times;
  return {
      {"project", project},
      {"test", test},
      {"case", known(case_name)},
      {"verdict", name_of(row.verdict)},
      {"ratio", row.ratio.value},
      {"low", row.ratio.low},
      {"high", row.ratio.high},
      {"seconds_a", times ? Value(times->seconds_a) : Value()},
      {"seconds_b", times ? Value(times->seconds_b) : Value()},
      {"nights", times ? times->nights : 0},
      {"like_for_like", row.like_for_like},
      {"stands_out", row.stands_out},
      {"overall", Record{{"ratio", overall.value}, {"low", overall.low}, {"high", overall.high}}},
      {"other_differences", pairing.other_differences},
      {"note", known(row.note)}};
}

std::string ratio_text(const Ratio& ratio) {
  if (!ratio.value) return "not known";
  if (ratio.low && ratio.high)
    return fmt::format("{:.2f} ({:.2f} to {:.2f})", *ratio.value, *ratio.low, *ratio.high);
  if (ratio.low) return fmt::format("at least {:.2f}", *ratio.low);
  if (ratio.high) return fmt::format("at most {:.2f}", *ratio.high);
  return fmt::format("{:.2f}, from too few nights", *ratio.value);
}

}  // namespace overrun
