#pragma once

#include "base/files.hpp"
#include "frameworks/framework.hpp"

// What a program's file tells without running it.
namespace overrun {

/// The executable file that a word of a command names, for a command that runs in `directory`.
std::optional<Path> executable_named(const std::string& word, const Path& directory);

/// Those of the texts that the file holds. None if it cannot be read.
Names texts_in_file(const Path& file, const Names& texts);

/// The frameworks that it may be built with, the likeliest first.
std::vector<const TestFramework*> frameworks_in(const Path& program);

/// The shared libraries that it loads, where their name holds `part`.
std::vector<Path> libraries_of(const Path& program, std::string_view part);

}  // namespace overrun
