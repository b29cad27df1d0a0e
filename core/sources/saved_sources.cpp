#include "sources/saved_sources.hpp"

#include "base/error.hpp"
#include "cache/records.hpp"
#include "sources/cdash/cdash_link.hpp"
#include "sources/github/github_link.hpp"
#include "sources/gitlab/gitlab_link.hpp"
#include "sources/jenkins/jenkins_link.hpp"
#include "sources/server_kind.hpp"

#include <algorithm>

namespace overrun {
namespace {

std::optional<Source> source_named(const std::string& name, const std::vector<Source>& saved) {
  const auto found = std::ranges::find(saved, name, &Source::name);
  if (found == saved.end()) return std::nullopt;
  return *found;
}

std::optional<Source> source_with_same_page(const Source& source,
                                            const std::vector<Source>& saved) {
  const auto address = lasting_address(source.url);
  if (!address) return std::nullopt;
  for (const auto& other : saved) {
    const bool project_fits = source.project.empty() || source.project == other.project;
    if (lasting_address(other.url) == address && project_fits) return other;
  }
  return std::nullopt;
}

bool names_one_run(const Url& url, std::optional<ServerKind> kind) {
  if (kind == ServerKind::jenkins) return read_jenkins_link(url).build.has_value();
  if (kind == ServerKind::github) return read_github_link(url)->run.has_value();
  if (kind == ServerKind::cdash) {
    const auto link = read_cdash_link(url);
    return link->build || link->test || link->parent;
  }
  const auto link = read_gitlab_link(url);
  return link && (link->pipeline || link->job);
}

bool is_on_host_of(const std::string& address, const Source& source) {
  return parse_url(source.url).host == parse_url(address).host;
}

}  // namespace

std::optional<std::string> lasting_address(const std::string& address) {
  const auto url = parse_url(address);
  auto page = url.origin + url.path;
  const auto kind = kind_by_address(url);
  if (names_one_run(url, kind)) return std::nullopt;
  if (kind == ServerKind::jenkins) return page;
  Names kept;
  for (const auto& [key, value] : url.query) {
    if (!has({"date", "begin", "end", "from", "to"}, key)) kept.push_back(key + "=" + value);
  }
  if (kept.empty()) return page;
  return page + "?" + join(kept, "&");
}

std::optional<Source> inherit_saved_settings(Source& source, const std::vector<Source>& saved) {
  auto known = source_named(source.url, saved);
  if (known) {
    source.url = known->url;
  } else {
    known = source_with_same_page(source, saved);
  }
  if (!known) return std::nullopt;
  if (source.name.empty()) source.name = known->name;
  if (source.project.empty()) source.project = known->project;
  if (source.build_template.empty()) source.build_template = known->build_template;
  if (source.ca_file.empty()) source.ca_file = known->ca_file;
  return known;
}

std::string unused_source_name(const std::string& name, const std::vector<Source>& saved) {
  auto candidate = name;
  for (int number = 2; candidate.empty() || source_named(candidate, saved); ++number)
    candidate = fmt::format("{}-{}", name, number);
  return candidate;
}

bool share_one_origin(const std::vector<Source>& sources) {
  return std::ranges::all_of(sources, [&](const Source& source) {
    return parse_url(source.url).origin == parse_url(sources.front().url).origin;
  });
}

bool all_are_on_host_of(const std::string& address, const std::vector<Source>& sources) {
  return std::ranges::all_of(sources,
                             [&](const Source& source) { return is_on_host_of(address, source); });
}

Source source_for_page(const std::string& address, const std::vector<Source>& saved) {
  Source source{.url = address};
  for (const auto& other : saved) {
    if (is_on_host_of(address, other)) source.ca_file = std::max(source.ca_file, other.ca_file);
  }
  return source;
}

void check_and_store_source(Cache& cache, Source source, const std::string& replaces) {
  if (trim(source.name).empty()) throw UsageError("a source needs a name");
  kind_by_address(parse_url(source.url));  // throws if the address is malformed
  const bool has_new_name = source.name != replaces;
  if (has_new_name && source_named(source.name, list_sources(cache)))
    throw Error("there is a source named '{}' already", source.name);
  if (!source.ca_file.empty()) source.ca_file = std::filesystem::absolute(source.ca_file);
  store_source(cache, source);
  if (has_new_name) remove_source(cache, replaces);
}

}  // namespace overrun
