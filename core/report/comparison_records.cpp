#include "report/comparison_records.hpp"
#include "report/comparison_text.hpp"

namespace overrun {

Record comparison_record(const std::string& project, const std::string& test,
                         const std::string& case_name, const ComparedTest& row,
                         const Pairing& pairing, const Ratio& overall) {
  Value seconds_a;
  Value seconds_b;
  int nights = 0;
  if (row.times) {
    seconds_a = row.times->seconds_a;
    seconds_b = row.times->seconds_b;
    nights = row.times->nights;
  }
  return {
      {"project", project},
      {"test", test},
      {"case", known(case_name)},
      {"verdict", name_of(row.verdict)},
      {"ratio", row.ratio.value},
      {"low", row.ratio.low},
      {"high", row.ratio.high},
      {"seconds_a", seconds_a},
      {"seconds_b", seconds_b},
      {"nights", nights},
      {"like_for_like", row.like_for_like},
      {"stands_out", row.stands_out},
      {"overall", Record{{"ratio", overall.value}, {"low", overall.low}, {"high", overall.high}}},
      {"other_differences", other_difference_texts(pairing)},
      {"note", known(evidence_text(row))}};
}

}  // namespace overrun
