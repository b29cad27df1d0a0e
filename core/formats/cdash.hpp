#pragma once

#include "formats/json.hpp"
#include "model/submission.hpp"

// CDash's replies. Where `base` is the server's root URL it may be empty, for a saved reply.
namespace overrun::cdash {

struct IndexBuild {
  std::int64_t id = 0;
  std::int64_t test_count = 0;
  Submission submission;  // without runs
};

struct Index {
  std::string project;
  std::optional<Day> day;
  std::optional<Instant> day_start;
  std::vector<IndexBuild> builds;
  std::vector<MissingBuild> missing;
};

/// The rows of one CDash build, which may be a sub-project's child build.
struct BuildRows {
  std::int64_t id = 0;
  Submission submission;
};

/// The message of an error reply, which may come with HTTP 200.
std::optional<std::string> error_in(const Json& reply);

/// Whether it is the error that an index gives for a testing day that has not begun.
bool is_future(const Json& reply);

Index read_index(const Json& reply, const std::string& base);
std::vector<BuildRows> read_test_rows(const Json& reply, const std::string& base);
/// The command, output and processor count of a test, as REST or GraphQL gives them.
Run read_output(const Json& test, std::string_view measurements_field);
/// One test's page. Empty if the server no longer has it.
std::optional<BuildRows> read_test_details(const Json& reply);
std::vector<Commit> read_commits(const Json& reply);
/// The same from the nodes of GraphQL's `updateFiles`.
void add_graphql_commit(const Json& file, std::vector<Commit>& commits);

/// Which runs a filter on `field` leaves.
Extent extent_under_filter(std::string_view field);

}  // namespace overrun::cdash
