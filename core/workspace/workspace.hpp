#pragma once

#include "cache/query.hpp"
#include "model/filter.hpp"
#include "model/policy.hpp"
#include "sources/local_files.hpp"

namespace overrun {

/// Which files to work on. An empty path means the user's default.
struct WorkspaceOptions {
  Path cache;
  Path policy;
  bool sample = false;  // the sample's own cache, in place of `cache`
};

Path default_cache_path();
Path default_sample_path();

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
  Path sample_folder() const { return cache_path_.string() + ".files"; }
  /// Throws if this is the sample's cache, which never mixes with other data.
  void refuse_sample();

  /// The projects that the filter selects. Throws if it names one that does not exist.
  std::vector<Project> projects(const Filter& filter);
  /// The days that the analyses read.
  DayRange window(const Project& project, const Filter& filter) const;
  /// The project's runs on those days, without pull requests.
  History history(const std::string& project, DayRange days,
                  const std::optional<Names>& tests = std::nullopt);
  void load_details(TestHistory& test);

  ImportReport import(const std::vector<Path>& paths, const ImportOptions& options,
                      const Observer& observer);
  /// Writes the rule into the policy file, in place of any that was set this way before.
  void set_case_rule(const std::string& build, const std::string& test, const std::string& name,
                     CaseRule rule);

 private:
  Path cache_path_;
  Cache cache_;
  Path policy_path_;
  Policy policy_;
};

}  // namespace overrun
