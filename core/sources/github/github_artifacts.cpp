#include "sources/github/github_artifacts.hpp"

#include "base/pattern.hpp"

#include <algorithm>
#include <set>

namespace overrun {
namespace {

std::set<std::string> words_in(std::string_view name) {
  const auto words = split(lower(name), " -_/(),.:[]");
  return {words.begin(), words.end()};
}

}  // namespace

bool GithubArtifact::is_likely_to_hold_results() const {
  static const Pattern words("(?i)test|result|junit|report|log|xml");
  return words.find(name);
}

std::vector<GithubArtifact> artifacts_named_in(std::string_view log,
                                               const std::vector<GithubArtifact>& artifacts) {
  // actions/upload-artifact prints the id from version 4, and the name before.
  static const Pattern upload(
      R"(Artifact ID (?:is )?(\d+)|Artifact (.+) has been successfully uploaded!\r?\n)");
  Names ids;
  Names names;
  re2::StringPiece rest(log.data(), log.size());
  for (std::string id, name; RE2::FindAndConsume(&rest, upload, &id, &name);) {
    ids.push_back(id);
    names.push_back(name);
  }
  auto named = artifacts;
  std::erase_if(named, [&](const GithubArtifact& artifact) {
    return !has(ids, std::to_string(artifact.id)) && !has(names, artifact.name);
  });
  return named;
}

std::optional<std::size_t> likely_maker(const GithubArtifact& artifact,
                                        const std::vector<GithubJobSpan>& jobs) {
  constexpr Seconds clock_leeway{5};
  const auto own_words = words_in(artifact.name);
  using Fit = std::pair<bool, std::ptrdiff_t>;  // whether it was running, and the words in common
  std::vector<Fit> fits;
  for (const auto& job : jobs) {
    const bool was_running =
        artifact.created >= job.started && artifact.created <= job.ended + clock_leeway;
    fits.emplace_back(was_running, std::ranges::count_if(words_in(job.name), [&](const auto& word) {
                        return own_words.contains(word);
                      }));
  }
  const auto best = std::ranges::max_element(fits);
  if (best == fits.end() || std::ranges::count(fits, *best) > 1) return std::nullopt;
  return best - fits.begin();
}

}  // namespace overrun
