#pragma once

#include "cache/query.hpp"
#include "model/filter.hpp"
#include "model/policy.hpp"
#include "sources/files/local_files.hpp"

namespace overrun {

/// Which files to work on. An empty path means the user's default.
struct WorkspaceOptions {
  Path cache;
  Path policy;
  bool sample = false;  // the sample's own cache, in place of `cache`
};

Path default_cache_path();

// The policy file by itself, as a Workspace does not open while that file has an error.
Path policy_path_for(const WorkspaceOptions& options);
/// Empty text until there is a file.
std::string read_policy_text(const Path& file);
/// Checks the text, and only then replaces the file.
Policy write_policy_text(const Path& file, const std::string& text);

enum class CaseRule { none, protect, force };

/// A cache and a policy: the one door for both front ends, with the functions of this folder's
/// other headers. It is cheap to open, and belongs to one thread.
class Workspace {
 public:
  explicit Workspace(const WorkspaceOptions& options);

  Cache& cache() { return cache_; }
  const Policy& policy() const { return policy_; }
  const Path& cache_path() const { return cache_path_; }
  const Path& policy_path() const { return policy_path_; }

  bool is_sample();
  /// Where the sample keeps its input files, policy and checkout.
  Path sample_folder() const;
  /// Throws if this is the sample's cache, which never mixes with other data.
  void refuse_sample();

  /// Brings the policy's known builds up to what the cache holds.
  void learn_builds();
  /// The projects that the filter selects. Throws if it names one that does not exist. Every
  /// analysis starts here, so this also calls `learn_builds`.
  std::vector<Project> projects(const Filter& filter);
  /// The days that the analyses read.
  DayRange window(const Project& project, const Filter& filter) const;
  /// Whether the filter picks this build at this site, by name and by facets.
  bool selects(const Filter& filter, const std::string& build, const std::string& site);
  /// The submissions of those days that the filter picks, without pull requests.
  std::vector<SubmissionPtr> selected_nights(const Filter& filter, const std::string& project,
                                             DayRange days);
  /// The same, and the pull requests that are numbered in their build's name, pooled.
  std::vector<SubmissionPtr> timed_submissions(const Filter& filter, const std::string& project,
                                               DayRange days);
  /// The project's runs on those days, without pull requests.
  History history(const std::string& project, DayRange days,
                  const std::optional<Names>& tests = std::nullopt);
  /// As the cache's own function, but on two threads where that pays.
  std::vector<TestHistory> load_tests(const std::vector<SubmissionPtr>& submissions,
                                      const std::optional<Names>& tests);
  void load_details(TestHistory& test);

  ImportReport import(const std::vector<Path>& paths, const ImportOptions& options,
                      const Observer& observer);
  /// Writes the rule into the policy file, in place of any that was set this way before.
  void set_case_rule(const std::string& build, const std::string& test, const std::string& name,
                     CaseRule rule);
  void set_ini_section(const std::string& build, const std::string& section);
  /// Writes a facet that a build's name hides into the policy file.
  void set_facet(const std::string& build_glob, const std::string& name, const std::string& value);

 private:
  Path cache_path_;
  Cache cache_;
  Path policy_path_;
  Policy policy_;
  std::map<std::pair<std::string, std::string>, Facets> facets_;  // by build and site
};

}  // namespace overrun
