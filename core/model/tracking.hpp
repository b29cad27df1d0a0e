#pragma once

#include <string>

namespace overrun {

/// Ties failures to an issue. It covers those that equal each of the first five fields that is set.
struct IssueLink {
  std::string project;
  std::string signature;
  std::string site;
  std::string build;
  std::string test;
  std::string url;
  std::string label;  // such as #3632
  std::string note;
};

/// A build that should report every night.
struct ExpectedBuild {
  std::string group;
  std::string site;
  std::string build;
};

/// What is known about an error.
struct Hint {
  std::string match;  // a regular expression
  std::string means;
  std::string next;
};

}  // namespace overrun
