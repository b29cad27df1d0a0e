#pragma once

#include "base/time.hpp"
#include "support/server.hpp"

namespace overrun::test {

/// Acts as Jenkins below `/jenkins`. Its replies name another host, as behind a proxy.
struct FakeJenkins {
  struct Build {
    int number = 1;
    Instant started{};
    std::string result = "SUCCESS";  // empty while it runs
    std::string fields;              // more JSON fields, each followed by a comma
    std::string actions;             // likewise
    std::string report;
    std::string console = "Finished: SUCCESS\n";
    Fields artifacts;
  };
  struct Item {
    std::string kind = "hudson.model.FreeStyleProject";
    Names jobs;  // with their folders, if it is a view that lists those of folders
    Names configurations;
    std::vector<Build> builds;  // newest first
  };

  std::map<std::string, Item> items;  // by their path as it must arrive, such as `job/a/job/b/`
  std::string authorization;          // the header that it demands, if any

  Handler handler();
  /// A plain report of cases given as `name:STATUS:seconds`.
  static std::string report(const Names& cases);
};

}  // namespace overrun::test
