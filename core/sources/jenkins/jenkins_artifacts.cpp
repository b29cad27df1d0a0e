#include "sources/jenkins/jenkins_artifacts.hpp"

#include "base/pattern.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace overrun {
namespace {

/// A nightly tag holds the start of the testing day, which may be yesterday.
constexpr Days oldest_own_tag{2};

std::string file_name(const std::string& path) {
  return lower(path.substr(path.rfind('/') + 1));
}

/// CTest's tag, as in `Testing/20261222-0830/Test.xml` and `LastTest_20261222-0830.log`.
struct TaggedPath {
  std::string folder;
  Instant tag;
};

std::optional<TaggedPath> tag_in(const std::string& path) {
  static const Pattern tagged(R"(^(.*(?:^|/|LastTest_))(\d{8})-(\d{4})(?:/[^/]+|\.log[^/]*)$)");
  std::string folder;
  std::string day;
  std::string time;
  if (!tagged.find(path, &folder, &day, &time)) return std::nullopt;
  const auto tag = parse_time(day + time, "%4Y%2m%2d%2H%2M");
  if (!tag) return std::nullopt;
  return TaggedPath{folder, *tag};
}

/// Spares the download of a long row of earlier nights. The newest in a folder is always read.
Names without_old_tags(Names paths, Instant oldest_tag) {
  std::map<std::string, Instant> newest;
  for (const auto& path : paths) {
    if (const auto tagged = tag_in(path))
      newest[tagged->folder] = std::max(newest[tagged->folder], tagged->tag);
  }
  std::erase_if(paths, [&](const std::string& path) {
    const auto tagged = tag_in(path);
    return has(split(path, "/"), "..") ||
           (tagged && tagged->tag < std::min(oldest_tag, newest[tagged->folder]));
  });
  return paths;
}

bool may_be_report(const std::string& path) {
  const auto name = lower(path);
  const bool is_xml = name.ends_with(".xml") || name.ends_with(".xml.gz");
  const bool is_named_so =
      contains(name, "test") || contains(name, "junit") || contains(name, "result");
  return (is_xml && is_named_so && !contains(path, "Testing/2")) ||
         file_name(path).starts_with("lasttest.log") || file_name(path).starts_with("lasttest_");
}

}  // namespace

Names test_xml_artifacts(const jenkins::Build& build) {
  auto paths = build.artifacts;
  std::erase_if(paths, [](const std::string& path) {
    return !has({"test.xml", "test.xml.gz"}, file_name(path));
  });
  return without_old_tags(std::move(paths), build.started - oldest_own_tag);
}

Names other_result_artifacts(const jenkins::Build& build) {
  Names paths;
  std::ranges::copy_if(build.artifacts, std::back_inserter(paths), may_be_report);
  return without_old_tags(std::move(paths), build.started);
}

void drop_leftovers(std::vector<ArtifactResults>& files, const jenkins::Build& build) {
  const bool has_own_file = std::ranges::any_of(files, [&](const ArtifactResults& file) {
    return file.time && file.time->has_zone && file.time->at >= build.started;
  });
  if (build.number == 1 && !has_own_file) return;
  // Without a file of its own, the agent's clock may be behind, or the file copied from another
  // job.
  auto earliest = build.started - furthest_behind;
  if (build.previous_ended) earliest = std::min(*build.previous_ended + Seconds(1), build.started);
  if (has_own_file) earliest = build.started;
  std::erase_if(files, [&](const ArtifactResults& file) {
    return file.time &&
           file.time->at < (file.time->has_zone ? earliest : build.started - furthest_behind);
  });
}

}  // namespace overrun
