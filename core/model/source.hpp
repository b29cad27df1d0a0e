#pragma once

#include <string>

namespace overrun {

/// A server page that `sync` pulls from. It holds no secret.
struct Source {
  std::string name;
  std::string url;
  std::string project;         // replaces the name that the server gives
  std::string build_template;  // Jenkins: a build's name, with {job} and {PARAMETER} filled in
  std::string ca_file;

  bool operator==(const Source&) const = default;
};

}  // namespace overrun
