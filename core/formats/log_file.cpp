#include "base/bytes.hpp"
#include "formats/log_streams.hpp"
#include "formats/readers.hpp"
#include "formats/result_file.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace overrun {
namespace {

std::string without_digits(std::string text) {
  std::erase_if(text, is_digit);
  return text;
}

/// Labels that differ only in a number may as well hold a process id. They name stages if they run
/// the same tests.
bool labels_name_stages(const ParsedResults& results) {
  std::set<std::string> words;
  std::map<std::string_view, std::string_view> stage_of_test;
  bool repeats = false;
  for (const auto& submission : results.submissions) {
    words.insert(without_digits(submission.stage));
    for (const auto& run : submission.runs)
      repeats |=
          stage_of_test.try_emplace(run.test, submission.stage).first->second != submission.stage;
  }
  return words.size() > 1 || repeats || !results.has_several_stages();
}

MaybeResults read_stream(std::string_view text) {
  for (const auto reader : log_readers) {
    if (auto results = reader(text)) return results;
  }
  return std::nullopt;
}

}  // namespace

MaybeResults read_log(std::string_view raw) {
  auto text = clean_output(std::string(raw));
  // It holds the tests' own output, from which no prefix must be learnt.
  if (auto results = read_last_test_log(text)) return results;
  ParsedResults all;
  for (const auto& stream : split_log(std::move(text))) {
    auto results = read_stream(stream.text);
    if (!results) continue;
    for (auto& submission : results->submissions) {
      if (stream.started && submission.origin == Origin::undated_file)
        submission.started = *stream.started;
      if (std::ranges::any_of(stream.label, is_letter)) submission.stage = one_line(stream.label);
    }
    all.add(std::move(*results));
  }
  if (all.submissions.empty() && !all.warnings.empty())
    throw NotResults("{}", all.warnings.front());
  if (all.submissions.empty()) return std::nullopt;
  if (!labels_name_stages(all)) {
    for (auto& submission : all.submissions) submission.stage.clear();
  }
  return all;
}

}  // namespace overrun
