#include "base/bytes.hpp"
#include "formats/log_streams.hpp"
#include "formats/readers.hpp"

#include <algorithm>
#include <map>
#include <set>
#include "base/pattern.hpp"

namespace overrun {
namespace {

/// A label without what may be a process id. Empty if it is only a number.
std::string words_of_label(std::string label) {
  static const Pattern process_id(R"(\b\d{3,}\b)");
  RE2::GlobalReplace(&label, process_id, "");
  return std::ranges::any_of(label, is_letter) ? label : "";
}

/// Labels that differ only in a bare number name stages if they run the same tests.
bool labels_name_stages(const ParsedResults& results) {
  std::set<std::string> words;
  std::map<std::string_view, std::string_view> stage_of_test;
  bool repeats = false;
  for (const auto& submission : results.submissions) {
    words.insert(words_of_label(submission.stage));
    for (const auto& run : submission.runs)
      repeats |=
          stage_of_test.try_emplace(run.test, submission.stage).first->second != submission.stage;
  }
  if (!results.has_several_stages()) return !words.contains("");
  return words.size() > 1 || repeats;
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
      submission.stage = one_line(stream.label);
    }
    all.add(std::move(*results));
  }
  if (all.submissions.empty() && all.warnings.empty()) return std::nullopt;
  if (!labels_name_stages(all)) {
    for (auto& submission : all.submissions) submission.stage.clear();
  }
  return all;
}

}  // namespace overrun
