#include "sources/jenkins/jenkins_report_fetch.hpp"

#include "formats/jenkins.hpp"
#include "formats/result_file.hpp"
#include "sources/url.hpp"

#include <algorithm>

namespace overrun {
namespace {

constexpr std::string_view suite_fields =
    "suites[name,enclosingBlockNames,stdout,"
    "cases[className,name,status,skipped,skippedMessage,duration,errorDetails,errorStackTrace]]";
constexpr std::size_t most_repeated_bytes = 16 << 10;  // for one suite
constexpr std::size_t most_output_requests = 50;

/// All cases of some suites in a row, or one case.
struct CaseRange {
  std::size_t first_suite = 0;
  std::size_t end_suite = 0;
  std::optional<std::size_t> only_case;
};

bool repeats_little(const Json& suite) {
  return suite["stdout"].view().size() * suite["cases"].items().size() <= most_repeated_bytes;
}

/// Of a suite that would repeat much, only the failed cases are asked for.
std::vector<CaseRange> ranges_to_ask_for(const std::vector<Json>& suites) {
  std::vector<CaseRange> ranges;
  std::vector<CaseRange> failures;
  for (std::size_t i = 0; i < suites.size(); ++i) {
    if (repeats_little(suites[i])) {
      if (ranges.empty() || ranges.back().end_suite != i) ranges.push_back({i});
      ranges.back().end_suite = i + 1;
      continue;
    }
    const auto cases = suites[i]["cases"].items();
    for (std::size_t k = 0; k < cases.size(); ++k) {
      if (has({"FAILED", "REGRESSION"}, cases[k]["status"].view()))
        failures.push_back({i, i + 1, k});
    }
  }
  ranges.insert(ranges.end(), failures.begin(), failures.end());
  ranges.resize(std::min(ranges.size(), most_output_requests));
  return ranges;
}

std::string tree_of(const CaseRange& range) {
  std::string cases;
  if (range.only_case) cases = fmt::format("{{{},{}}}", *range.only_case, *range.only_case + 1);
  return fmt::format("suites[cases[name,stdout]{}]{{{},{}}}", cases, range.first_suite,
                     range.end_suite);
}

class ReportFetcher : public std::enable_shared_from_this<ReportFetcher> {
 public:
  ReportFetcher(Pull& pull, std::string build_url, std::function<void(FetchedReport)> done)
      : pull_(pull), build_url_(std::move(build_url)), done_(std::move(done)) {}

  void start() {
    ask(fmt::format("{0},childReports[child[number,url],result[{0}]]", suite_fields),
        [this](std::unique_ptr<JsonDocument> report) {
          report_ = std::move(report);
          suites_ = jenkins::suites_of(report_->root());
          ask_for_outputs();
        });
  }

 private:
  void ask(const std::string& tree, std::function<void(std::unique_ptr<JsonDocument>)> read) {
    ++open_requests_;
    const auto receive = [self = shared_from_this(), read = std::move(read)](HttpReply& reply) {
      auto& failure = self->fetched_.failure;
      if (failure.empty()) failure = fault_of_file_reply(reply, self->pull_);
      try {
        if (failure.empty() && reply.status == 200)
          read(std::make_unique<JsonDocument>(reply.body));
      } catch (const Error& error) {
        failure = fmt::format("its test report {}", error.what());
      }
      if (--self->open_requests_ == 0) self->finish();
    };
    pull_.http.add({.url = build_url_ + "testReport/api/json?tree=" + percent_encode(tree),
                    .on_reply = receive,
                    .urgent = true});
  }

  void ask_for_outputs() {
    if (!report_->root()["suites"]) {
      // A range would apply to each child, so an aggregated report gives all or nothing.
      if (!suites_.empty() && std::ranges::all_of(suites_, repeats_little))
        ask_for("childReports[result[suites[cases[name,stdout]]]]", {0, suites_.size()});
      return;
    }
    for (const auto& range : ranges_to_ask_for(suites_)) ask_for(tree_of(range), range);
  }

  void ask_for(const std::string& tree, const CaseRange& range) {
    ask(tree, [this, range](std::unique_ptr<JsonDocument> reply) {
      const auto suites = jenkins::suites_of(reply->root());
      for (auto i = range.first_suite;
           i < std::min(range.end_suite, range.first_suite + suites.size()); ++i)
        keep_outputs(i, range.only_case.value_or(0), suites[i - range.first_suite]);
    });
  }

  void keep_outputs(std::size_t suite, std::size_t position, const Json& part) {
    const auto known = suites_[suite]["cases"].items();
    for (const auto& result : part["cases"].items()) {
      // The report of a running build may have changed meanwhile.
      if (position < known.size() && known[position]["name"].text() == result["name"].text())
        outputs_[{suite, position}] = result["stdout"].text();
      ++position;
    }
  }

  void finish() {
    try {
      if (report_ && fetched_.failure.empty()) {
        auto results = jenkins::read_report(report_->root(), outputs_);
        if (!results) throw Error("holds no test results");
        check_names(*results);
        fetched_.results = std::move(*results);
      }
    } catch (const Error& error) {
      fetched_.failure = fmt::format("its test report {}", error.what());
    }
    done_(std::move(fetched_));
  }

  Pull& pull_;
  std::string build_url_;
  std::function<void(FetchedReport)> done_;
  std::unique_ptr<JsonDocument> report_;
  std::vector<Json> suites_;
  jenkins::CaseOutputs outputs_;
  FetchedReport fetched_;
  std::size_t open_requests_ = 0;
};

}  // namespace

void fetch_jenkins_report(Pull& pull, const std::string& build_url,
                          std::function<void(FetchedReport)> done) {
  std::make_shared<ReportFetcher>(pull, build_url, std::move(done))->start();
}

std::string fault_of_file_reply(const HttpReply& reply, const Pull& pull) {
  if (reply.status == 0) return reply.error;
  if (reply.status == 404) return "";
  if (reply.status != 200) return fmt::format("HTTP {}", reply.status);
  if (looks_like_html(reply.body))
    return "an HTML login page came in place of its results; " + access_advice(pull);
  return "";
}

}  // namespace overrun
