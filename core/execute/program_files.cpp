#include "execute/program_files.hpp"

#include "base/input_limits.hpp"
#include "base/pattern.hpp"
#include "base/process.hpp"
#include "frameworks/frameworks.hpp"

#include <unistd.h>

#include <algorithm>

namespace overrun {

std::optional<Path> executable_named(const std::string& word, const Path& directory) {
  std::error_code ignored;
  const auto file = directory / word;
  if (!std::filesystem::is_regular_file(file, ignored) || access(file.c_str(), X_OK) != 0)
    return std::nullopt;
  return file;
}

Names texts_in_file(const Path& file, const Names& texts) {
  // A debug build's program can have gigabytes.
  constexpr std::size_t piece_bytes = 4 * input_limits::mebibyte;
  constexpr std::size_t overlap_bytes = 256;
  Names found;
  if (access(file.c_str(), R_OK) != 0) return found;
  const RandomAccessFile content(file);
  for (std::size_t offset = 0;; offset += piece_bytes) {
    const auto piece = content.read(offset, piece_bytes + overlap_bytes);
    for (const auto& text : texts) {
      if (!has(found, text) && contains(piece, text)) found.push_back(text);
    }
    if (piece.size() <= piece_bytes) return found;
  }
}

std::vector<const TestFramework*> frameworks_in(const Path& program) {
  Names marks;
  for (const auto* framework : all_frameworks())
    std::ranges::copy(framework->marks_in_programs(), std::back_inserter(marks));
  const auto found = texts_in_file(program, marks);
  const auto is_found = [&](const std::string& mark) { return has(found, mark); };
  std::vector<const TestFramework*> frameworks;
  for (const auto* framework : all_frameworks()) {
    if (std::ranges::any_of(framework->marks_in_programs(), is_found))
      frameworks.push_back(framework);
  }
  return frameworks;
}

std::vector<Path> libraries_of(const Path& program, std::string_view part) {
  static const Pattern resolved(R"(^\s*(\S+) => (/.*) \(0x)");
  std::vector<Path> libraries;
  if (!find_program("ldd")) return libraries;
  run_process({.words = {"ldd", program.string()}, .line = [&](std::string_view line) {
                 std::string name;
                 if (std::string path; resolved.find(line, &name, &path) && contains(name, part))
                   libraries.emplace_back(path);
               }});
  return libraries;
}

}  // namespace overrun
