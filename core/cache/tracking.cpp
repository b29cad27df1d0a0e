#include "cache/tracking.hpp"
#include "cache/database.hpp"

namespace overrun {

std::vector<IssueLink> list_issue_links(Cache& cache) {
  std::vector<IssueLink> links;
  for (auto rows = cache.for_reading().query("SELECT * FROM issue_link"); rows.next();) {
    auto& link = links.emplace_back();
    rows.into(link.project, link.signature, link.site, link.build, link.test, link.url, link.label,
              link.note);
  }
  return links;
}

void store_issue_links(Cache& cache, const std::vector<IssueLink>& links) {
  auto& database = cache.for_writing();
  Transaction transaction(database);
  for (const auto& link : links) {
    database.run("REPLACE INTO issue_link VALUES (?,?,?,?,?,?,?,?)", link.project, link.signature,
                 link.site, link.build, link.test, link.url, link.label, link.note);
  }
  transaction.commit();
}

void remove_issue_link(Cache& cache, const IssueLink& link) {
  cache.for_writing().run(
      "DELETE FROM issue_link WHERE (project, signature, site, build, test) = (?,?,?,?,?)",
      link.project, link.signature, link.site, link.build, link.test);
}

std::vector<ExpectedBuild> list_expected_builds(Cache& cache, const std::string& project) {
  std::vector<ExpectedBuild> builds;
  for (auto rows = cache.for_reading().query(
           "SELECT build_group, site, build FROM expected_build WHERE project = ?", project);
       rows.next();) {
    auto& build = builds.emplace_back();
    rows.into(build.group, build.site, build.build);
  }
  return builds;
}

void replace_expected_builds(Cache& cache, const std::string& project,
                             const std::vector<ExpectedBuild>& builds) {
  auto& database = cache.for_writing();
  Transaction transaction(database);
  database.run("DELETE FROM expected_build WHERE project = ?", project);
  for (const auto& build : builds)
    database.run("REPLACE INTO expected_build VALUES (?,?,?,?)", project, build.site, build.build,
                 build.group);
  transaction.commit();
}

}  // namespace overrun
