#include "frameworks/gtest/gtest_log.hpp"
#include "base/input_limits.hpp"
#include "frameworks/frameworks.hpp"

#include <algorithm>
#include <limits>
#include <memory_resource>
#include <unordered_map>

namespace overrun {
namespace {

enum class Marker { run, ok, failed, skipped, banner, suite };
constexpr std::size_t marker_length = std::string_view("[ RUN      ]").size();

constexpr std::string_view any_note = "Note: ";
constexpr std::string_view filter_note = "Note: Google Test filter = ";
constexpr std::string_view shard_note = "Note: This is test shard ";

struct FoundMarker {
  std::size_t at;
  Marker marker;
};

/// Markers need not start a line: output without a final newline, or another rank, may come first.
std::optional<FoundMarker> find_marker(std::string_view line) {
  for (auto at = line.find('['); at != std::string_view::npos; at = line.find('[', at + 1)) {
    const auto text = line.substr(at, marker_length);
    if (text == "[ RUN      ]") return FoundMarker{at, Marker::run};
    if (text == "[       OK ]") return FoundMarker{at, Marker::ok};
    if (text == "[  FAILED  ]") return FoundMarker{at, Marker::failed};
    if (text == "[  SKIPPED ]") return FoundMarker{at, Marker::skipped};
    if (text == "[==========]") return FoundMarker{at, Marker::banner};
    if (text == "[----------]") return FoundMarker{at, Marker::suite};
  }
  return std::nullopt;
}

/// The name at the start of `text`. A typed suite may hold spaces and commas: `Csr/<float, long>`.
std::string_view leading_name(std::string_view text) {
  const auto dot = text.find('.');
  if (dot > input_limits::name_bytes) return {};  // or there is none
  const auto suite = text.substr(0, dot);
  if (suite.empty() || contains(suite.substr(0, suite.find('/')), " ")) return {};
  const auto ends_name = [](char c) { return c == ' ' || c == ',' || c == '[' || c == '\t'; };
  const std::string_view name(text.begin(),
                              std::find_if(text.begin() + dot, text.end(), ends_name));
  if (name.size() == dot + 1 || name.size() > input_limits::name_bytes) return {};
  return name;
}

/// The last `(N ms)`. A locale may group its digits, but it is always whole milliseconds.
std::optional<double> trailing_seconds(std::string_view text) {
  const auto end = text.rfind(" ms)");
  const auto begin = text.rfind('(', end);
  if (end == std::string_view::npos || begin == std::string_view::npos) return std::nullopt;
  if (text.substr(end + 4).starts_with('"')) return std::nullopt;  // inside a parameter's value
  double milliseconds = 0;
  for (const char c : text.substr(begin + 1, end - begin - 1)) {
    if (is_letter(c) || c == '-') return std::nullopt;
    if (is_digit(c)) milliseconds = milliseconds * 10 + (c - '0');
  }
  if (milliseconds / 1000 > input_limits::seconds) return std::nullopt;
  return milliseconds / 1000;
}

/// What follows `label` in the line.
std::optional<std::string_view> text_after(std::string_view line, std::string_view label) {
  const auto at = line.find(label);
  if (at == std::string_view::npos) return std::nullopt;
  return trim(line.substr(at + label.size()));
}

/// Reads `1 of 2.`
std::optional<Shard> parse_shard(std::string_view text) {
  const auto words = split(text.substr(0, text.find('.')), " ");
  if (words.size() != 3 || words[1] != "of") return std::nullopt;
  const auto number = parse_integer(words[0]).value_or(0);
  const auto count = parse_integer(words[2]).value_or(0);
  if (number < 1 || number > count || count > std::numeric_limits<int>::max()) return std::nullopt;
  return Shard{static_cast<int>(number), static_cast<int>(count)};
}

CaseStatus status_of(Marker result) {
  if (result == Marker::ok) return CaseStatus::passed;
  if (result == Marker::failed) return CaseStatus::failed;
  return CaseStatus::skipped;
}

class GtestReader {
 public:
  void read_line(std::string_view line, bool before_cut) {
    auto found = find_marker(line);
    if (!found) read_note(line, before_cut);
    while (found) {
      const auto marker = found->marker;
      line.remove_prefix(found->at + marker_length);
      found = find_marker(line);
      auto text = line;
      if (found) text = line.substr(0, found->at);
      read_marker(marker, trim(text));
    }
  }

  /// Cases that are open where a piece of the output is missing may well have finished.
  void skip_gap() {
    for (auto& [name, entry] : entries_) {
      if (entry.open > 0 && !entry.has_result) log_.cases[entry.index].name.clear();
    }
    entries_.clear();
    last_ = nullptr;
  }

  CaseLog finish() {
    close_program();
    std::erase_if(log_.cases, [](const CaseResult& result) { return result.name.empty(); });
    return std::move(log_);
  }

 private:
  static constexpr std::size_t usual_case_count = 512;

  /// Untagged MPI ranks print each marker once per rank; they merge into one case.
  struct CaseProgress {
    std::size_t index = 0;  // in the log's cases
    int open = 0;           // how many ranks have started it and not finished
    bool has_result = false;
  };

  /// A note just before a cut may be torn, and would then name the wrong cases.
  void read_note(std::string_view line, bool before_cut) {
    if (!contains(line, any_note)) return;
    if (const auto filter = text_after(line, filter_note)) {
      log_.framework = Framework::gtest;
      if (!before_cut) log_.filter = *filter;
    } else if (const auto shard = text_after(line, shard_note)) {
      log_.framework = Framework::gtest;
      if (!before_cut) log_.shard = parse_shard(*shard);
    }
  }

  void read_marker(Marker marker, std::string_view text) {
    if (marker == Marker::banner) return read_banner(text);
    if (marker == Marker::suite) return read_suite(text);
    const auto name = leading_name(text);
    if (name.empty()) return;
    if (marker == Marker::run) {
      ++entry_for(name).open;
      return;
    }
    const auto seconds = trailing_seconds(text.substr(name.size()));
    auto* known = find_entry(name);
    // The closing list repeats the results, without their times.
    if (known == nullptr && !seconds) return;
    if (known != nullptr && known->open == 0) return;
    auto& entry = known != nullptr ? *known : entry_for(name);
    entry.open = std::max(entry.open - 1, 0);
    entry.has_result = true;
    auto& result = log_.cases[entry.index];
    result.seconds = std::max(result.seconds, seconds);
    result.status = std::max(result.status, status_of(marker));
  }

  /// Reads `2 tests from Suite/0, where TypeParam = int`.
  void read_suite(std::string_view text) {
    constexpr std::string_view type_label = ", where TypeParam = ";
    const auto at = text.find(type_label);
    if (at == std::string_view::npos) return;
    const auto type = text.substr(at + type_label.size());
    // Without RTTI, gtest cannot name the type.
    if (type == "<type>" || type.size() > input_limits::name_bytes) return;
    if (const auto suite = text_after(text.substr(0, at), " from ")) suite_types_[*suite] = type;
  }

  std::string type_of(std::string_view name) const {
    if (suite_types_.empty()) return "";
    const auto found = suite_types_.find(name.substr(0, name.find('.')));
    return found == suite_types_.end() ? "" : std::string(found->second);
  }

  void read_banner(std::string_view text) {
    log_.framework = Framework::gtest;
    constexpr std::string_view running = "Running ";
    if (!text.starts_with(running)) {
      ended_ = true;
      ranks_running_ -= 1;
      return;
    }
    if (ended_) close_program();
    ranks_running_ += 1;
    if (announced_) return;  // by another rank
    announced_ = true;
    text.remove_prefix(running.size());
    if (const auto count = parse_integer(text.substr(0, text.find(' '))); count && *count >= 0) {
      constexpr std::int64_t most_cases = 10'000'000;
      log_.announced = static_cast<int>(
          std::min(log_.announced.value_or(0) + std::min(*count, most_cases), most_cases));
    }
  }

  CaseProgress* find_entry(std::string_view name) {
    if (last_ != nullptr && last_->first == name) return &last_->second;
    const auto found = entries_.find(name);
    if (found == entries_.end()) return nullptr;
    return &found->second;
  }

  CaseProgress& entry_for(std::string_view name) {
    log_.framework = Framework::gtest;
    const auto [entry, is_new] = entries_.try_emplace(name, CaseProgress{log_.cases.size()});
    if (is_new) log_.cases.push_back({.name = std::string(name), .type = type_of(name)});
    last_ = &*entry;
    return entry->second;
  }

  void close_program() {
    for (const auto& [name, entry] : entries_) {
      auto& result = log_.cases[entry.index];
      // Once every rank has ended, a surplus RUN only means that ranks tore a result line apart.
      if (entry.open > 0 && !(ended_ && ranks_running_ <= 0 && entry.has_result)) {
        result.status = CaseStatus::interrupted;
        result.seconds.reset();
      }
    }
    entries_.clear();
    last_ = nullptr;
    ended_ = false;
    announced_ = false;
    ranks_running_ = 0;
  }

  CaseLog log_;
  std::pmr::monotonic_buffer_resource memory_;
  std::pmr::unordered_map<std::string_view, CaseProgress> entries_{usual_case_count, &memory_};
  std::pair<const std::string_view, CaseProgress>* last_ =
      nullptr;  // a result usually follows its start
  std::unordered_map<std::string_view, std::string_view> suite_types_;
  bool announced_ = false;
  bool ended_ = false;
  int ranks_running_ = 0;  // opening banners less closing ones
};

}  // namespace

CaseLog read_gtest_log(std::string_view output, bool truncated) {
  GtestReader reader;
  const auto next_note = [&] {
    return output.substr(std::min(output.find(any_note), output.size()));
  };
  auto from_note = next_note();
  while (!output.empty()) {
    // Most lines are the test's own, so go straight to the next bracket or note.
    if (!truncated) {
      if (from_note.size() > output.size()) from_note = next_note();
      const auto before_note = output.substr(0, output.size() - from_note.size());
      output.remove_prefix(std::min(before_note.find('['), before_note.size()));
    }
    const auto line = take_line(output);
    auto rest = output;
    const bool before_cut = truncated && is_truncated(take_line(rest));
    reader.read_line(line, before_cut);
    if (truncated && is_truncated(line)) reader.skip_gap();
  }
  return reader.finish();
}

}  // namespace overrun
