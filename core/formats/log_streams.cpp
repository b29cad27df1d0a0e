#include "formats/log_streams.hpp"

#include "base/error.hpp"
#include "base/input_limits.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"
#include "formats/line_prefix.hpp"

#include <algorithm>
#include <map>
#include <memory>

namespace overrun {
namespace {

constexpr std::size_t most_samples = 100'000;
constexpr std::size_t longest_prefix = 400;

/// GitLab's runner stamps each piece of output with its channel, and with `+` if the piece
/// continues that channel's last line.
void join_continued_lines(std::string& text) {
  static const Pattern stamp(R"((\d{4}-\d\d-\d\dT[\d:.]+Z) ([0-9a-f]{2}[OE])([ +]|$))");
  constexpr std::size_t head_bytes = 4096;
  if (!stamp.find(std::string_view(text).substr(0, head_bytes))) return;
  Names lines;
  std::map<std::string, std::size_t> last_line_of_channel;
  for (std::string_view rest = text; !rest.empty();) {
    const auto whole = take_line(rest);
    re2::StringPiece line(whole.data(), whole.size());
    std::string time;
    std::string channel;
    std::string mark;
    if (!RE2::Consume(&line, stamp, &time, &channel, &mark)) {
      lines.emplace_back(whole);
    } else if (mark == "+" && last_line_of_channel.contains(channel)) {
      lines[last_line_of_channel[channel]].append(line.data(), line.size());
    } else {
      last_line_of_channel[channel] = lines.size();
      lines.push_back(time + " " + std::string(line));
    }
  }
  text = join(lines, "\n") + "\n";
}

/// Lines that start in a known way.
struct KnownLines {
  Pattern any;
  Pattern opens_or_ends_a_run;
  Pattern result;
};

const KnownLines& lines_of_ctest() {
  static const KnownLines lines{
      Pattern(R"(Test project \S|Start +\d+: \S|(?:\d+/\d+ +)?(?:Test|MemCheck) +#\d+: |)"
              R"(\d+% tests passed|The following tests FAILED:)"),
      Pattern("project|%|FAILED"), Pattern("#")};
  return lines;
}

const KnownLines& lines_of_test_programs() {
  static const KnownLines lines{
      Pattern(R"(\[={10}\] |\[ RUN      \] |\[doctest\] |={79}|-{79}|Randomness seeded to|)"
              R"(Running \d+ test case|\*\*\* Unit test suite|Running unit tests \.\.\.|)"
              R"(Start testing: |===== Test "|---> test |<\?xml |<testsuites?\b|<testcase\b)"),
      Pattern(R"(^(?:\[=|\[d|Running|Randomness))"), Pattern(R"(RUN|--->|<testcase)")};
  return lines;
}

std::vector<PrefixSample> sample_prefixes(std::string_view text, const KnownLines& known) {
  std::vector<PrefixSample> samples;
  re2::StringPiece found;
  while (samples.size() < most_samples &&
         known.any.Match({text.data(), text.size()}, 0, text.size(), RE2::UNANCHORED, &found, 1)) {
    const auto before = text.substr(0, static_cast<std::size_t>(found.data() - text.data()));
    PrefixSample sample{before.substr(before.rfind('\n') + 1)};
    const std::string_view start(found.data(), found.size());
    if (known.result.find(start)) sample.line = PrefixSample::Line::result;
    if (known.opens_or_ends_a_run.find(start))
      sample.line = PrefixSample::Line::opens_or_ends_a_run;
    text.remove_prefix(before.size());
    static const Pattern test(R"(^(?:Start +|[\d/ ]*\w+ +#)(\d+: \S+))");
    if (re2::StringPiece name; test.find(take_line(text), &name))
      sample.test = {name.data(), name.size()};
    if (sample.text.size() <= longest_prefix) samples.push_back(sample);
  }
  return samples;
}

class LogSplitter {
 public:
  explicit LogSplitter(const std::vector<LinePrefix>& prefixes) {
    if (prefixes.size() > input_limits::log_labels)
      throw PastLimit("has more than the limit of {} labels before its lines",
                      input_limits::log_labels);
    for (const auto& prefix : prefixes) {
      const auto stream = static_cast<std::size_t>(
          std::ranges::find(streams_, prefix.label, &LogStream::label) - streams_.begin());
      if (stream == streams_.size()) streams_.push_back({prefix.label});
      routes_.push_back(
          {std::make_unique<Pattern>(prefix.expression.c_str()), prefix.blanks, stream});
    }
  }

  void add(std::string_view line) {
    ++lines_;
    for (const auto& route : routes_) {
      re2::StringPiece rest(line.data(), line.size());
      if (!RE2::Consume(&rest, *route.prefix)) continue;
      auto& stream = streams_[route.stream];
      const auto length = line.size() - rest.size();
      if (!stream.started) stream.started = instant_in_prefix(line.substr(0, length));
      line.remove_prefix(length);
      line.remove_prefix(std::min({route.blanks, line.find_first_not_of(" \t"), line.size()}));
      stream.text.append(line) += '\n';
      last_stream_ = route.stream;
      ++prefixed_lines_;
      return;
    }
    // Beside labelled lines, this is some other stage's.
    auto& stream = streams_[last_stream_];
    if (std::ranges::none_of(stream.label, is_letter)) stream.text.append(line) += '\n';
  }

  bool most_lines_have_a_prefix() const { return 2 * prefixed_lines_ >= lines_; }
  std::vector<LogStream> take_streams() { return std::move(streams_); }

 private:
  struct Route {
    std::unique_ptr<Pattern> prefix;
    std::size_t blanks;
    std::size_t stream;
  };

  std::vector<Route> routes_;
  std::vector<LogStream> streams_;
  std::size_t last_stream_ = 0;
  std::size_t lines_ = 0;
  std::size_t prefixed_lines_ = 0;
};

bool is_blank(const LinePrefix& prefix) {
  return prefix.expression.empty();
}

std::vector<LogStream> as_one_stream(std::string text) {
  std::vector<LogStream> streams(1);
  streams.front().text = std::move(text);
  return streams;
}

}  // namespace

std::vector<LogStream> split_log(std::string text) {
  join_continued_lines(text);
  auto samples = sample_prefixes(text, lines_of_ctest());
  const bool is_of_ctest = std::ranges::any_of(samples,
                                               [](const PrefixSample& sample) {
                                                 return sample.line != PrefixSample::Line::other;
                                               }) ||
                           contains(text, ": Test command: ");
  if (!is_of_ctest) {
    if (auto others = sample_prefixes(text, lines_of_test_programs()); !others.empty())
      samples = std::move(others);
  }
  const auto has_text = [](const PrefixSample& sample) { return !trim(sample.text).empty(); };
  if (std::ranges::none_of(samples, has_text)) return as_one_stream(std::move(text));

  auto prefixes = learn_prefixes(samples);
  if (std::ranges::all_of(prefixes, is_blank)) return as_one_stream(std::move(text));
  if (!is_of_ctest) {
    // A program's markers may follow its own prints, and its numbered lines are MPI ranks.
    if (std::ranges::any_of(prefixes, is_blank)) return as_one_stream(std::move(text));
    static const Pattern rank(R"((?i)^(?:rank|task|pe)?[\W\d_]*$)");
    for (auto& prefix : prefixes) {
      if (rank.find(prefix.label)) prefix.label.clear();
    }
  }
  LogSplitter splitter(prefixes);
  for (std::string_view rest = text; !rest.empty();) splitter.add(take_line(rest));
  if (!is_of_ctest && !splitter.most_lines_have_a_prefix()) return as_one_stream(std::move(text));
  return splitter.take_streams();
}

}  // namespace overrun
