#pragma once

#include "base/files.hpp"
#include "base/text.hpp"

namespace overrun {

/// A file that may hold results.
struct Candidate {
  Path path;
  bool named = false;  // by the user, so that it must hold results
};

/// The named files, and the likely ones at any depth of the named folders. Adds a line to
/// `failures` for each folder that cannot be read.
std::vector<Candidate> find_candidates(const std::vector<Path>& paths, Names& failures);

/// For a path within an archive.
bool member_may_hold_results(const Path& path);

/// Both look past a final `.gz` or the like.
std::string bare_name(const Path& path);
bool has_extension(const Path& path, const Names& extensions);

}  // namespace overrun
