#include "model/configuration.hpp"

namespace overrun {
namespace {

bool is_separator(char c) {
  return c == '-' || c == '_' || c == '/' || c == ' ';
}

/// Where the word that starts at `begin` ends, if it numbers a pull request.
std::optional<std::size_t> end_of_numbered_word(std::string_view name, std::size_t begin) {
  const auto rest = lower(name.substr(begin));
  static const Names words{"refs/pull", "pull", "pr", "mr"};
  const auto word =
      std::ranges::find_if(words, [&](const auto& each) { return rest.starts_with(each); });
  if (word == words.end()) return std::nullopt;
  auto digits = begin + word->size();
  if (digits < name.size() && (is_separator(name[digits]) || name[digits] == '#')) ++digits;
  const auto end = std::min(name.find_first_not_of("0123456789", digits), name.size());
  if (end <= digits || (end < name.size() && !is_separator(name[end]))) return std::nullopt;
  constexpr std::string_view merge_ref = "/merge";
  return name.substr(end).starts_with(merge_ref) ? end + merge_ref.size() : end;
}

}  // namespace

std::string configuration_of(std::string_view build) {
  for (std::size_t begin = 0; begin < build.size(); ++begin) {
    if (begin > 0 && !is_separator(build[begin - 1])) continue;
    const auto end = end_of_numbered_word(build, begin);
    if (!end) continue;
    if (begin > 0) return std::string(build.substr(0, begin - 1)).append(build.substr(*end));
    if (*end + 1 < build.size()) return std::string(build.substr(*end + 1));
  }
  return std::string(build);
}

std::vector<SubmissionPtr> with_pull_requests_pooled(
    const std::vector<SubmissionPtr>& submissions) {
  std::map<std::string_view, std::string> configurations;
  std::set<std::string_view> seen;
  std::vector<SubmissionPtr> pooled;
  for (auto each = submissions.rbegin(); each != submissions.rend(); ++each) {
    const auto& submission = **each;
    const auto [known, is_new] = configurations.try_emplace(submission.build);
    if (is_new) known->second = configuration_of(submission.build);
    // One that names its base is compared with that instead.
    if (known->second == submission.build || !submission.base_build.empty()) {
      if (submission.pull_request.empty()) pooled.push_back(*each);
      continue;
    }
    // A pull request's earlier pushes were faulty, or the same.
    if (submission.run_count == 0 || !seen.insert(submission.build).second) continue;
    const auto renamed = std::make_shared<StoredSubmission>(submission);
    renamed->reported_build = submission.build;
    renamed->build = known->second;
    // It may test only what it changes, so it proves no test absent.
    renamed->extent = std::min(submission.extent, Extent::some);
    pooled.push_back(renamed);
  }
  std::ranges::reverse(pooled);
  return pooled;
}

}  // namespace overrun
