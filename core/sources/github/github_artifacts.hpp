#pragma once

#include <vector>
#include "base/text.hpp"
#include "base/time.hpp"

// GitHub files artifacts under a run, and does not say which of its jobs made them.
namespace overrun {

struct GithubArtifact {
  std::int64_t id = 0;
  std::string name;
  std::int64_t bytes = 0;
  std::optional<Instant> created;

  bool is_likely_to_hold_results() const;
};

struct GithubJobSpan {
  std::string name;
  Instant started{};
  Instant ended{};
};

/// Those that the log says its job uploaded.
std::vector<GithubArtifact> artifacts_named_in(std::string_view log,
                                               const std::vector<GithubArtifact>& artifacts);

/// The place of the one job that fits the artifact's time and name best. Empty in doubt.
std::optional<std::size_t> likely_maker(const GithubArtifact& artifact,
                                        const std::vector<GithubJobSpan>& jobs);

}  // namespace overrun
