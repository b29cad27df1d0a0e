#include "failures/issue_links.hpp"
#include <set>

namespace overrun {
namespace {

/// An address that ends in a number gives `#number`.
std::string issue_label(const std::string& url) {
  auto last_part = url.substr(url.find_last_of("/#=") + 1);
  if (last_part.empty()) return url;
  if (all_digits(last_part)) return "#" + last_part;
  return last_part;
}

bool covers(const IssueLink& link, const Failure& failure) {
  const auto fits = [](const std::string& wanted, const std::string& value) {
    return wanted.empty() || wanted == value;
  };
  return fits(link.project, failure.project) && fits(link.signature, failure.signature.text) &&
         fits(link.build, failure.build) && fits(link.test, failure.test) &&
         (link.site.empty() || has(failure.sites, link.site));
}

}  // namespace

std::vector<IssueLink> links_to_issue(const FailureGroup& group, const std::string& url,
                                      const std::string& note) {
  const auto& signature = group.lead().signature;
  IssueLink link{.project = group.lead().project,
                 .signature = signature.text,
                 .url = url,
                 .label = issue_label(url),
                 .note = note};
  if (group.tests.empty() || (signature.is_specific() && !signature.is_generic())) return {link};

  // An unknown signature changes when the output arrives, and the link must outlast that.
  if (signature.kind == FailureKind::unknown) link.signature.clear();
  std::vector<IssueLink> links;
  for (const auto& test : group.tests) {
    link.test = test;
    links.push_back(link);
  }
  return links;
}

void attach_issues(std::vector<Failure>& failures, const std::vector<IssueLink>& links) {
  for (auto& failure : failures) {
    for (const auto& link : links) {
      if (covers(link, failure)) failure.issue = link;
    }
  }
}

void keep_notes(std::vector<IssueLink>& imported, const std::vector<IssueLink>& stored) {
  for (auto& link : imported) {
    for (const auto& old : stored) {
      if (std::tie(old.site, old.build, old.test, old.url) ==
          std::tie(link.site, link.build, link.test, link.url))
        link.note = old.note;
    }
  }
}

std::vector<IssueLink> links_by_test(const std::vector<IssueLink>& links,
                                     const std::vector<FailureGroup>& groups) {
  std::vector<IssueLink> rows;
  std::set<Names> seen;
  const auto add = [&](const IssueLink& link) {
    const Names key{link.site, link.build, link.test};
    if (!has(key, "") && seen.insert(key).second) rows.push_back(link);
  };
  for (const auto& link : links) add(link);
  for (const auto& group : groups) {
    for (const auto& failure : group.failures) {
      if (!failure.issue || !failure.issue->site.empty()) continue;
      auto link = *failure.issue;
      link.build = failure.build;
      link.test = failure.test;
      for (const auto& site : failure.sites) {
        link.site = site;
        add(link);
      }
    }
  }
  return rows;
}

}  // namespace overrun
