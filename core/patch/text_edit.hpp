#pragma once

#include "base/text.hpp"

// Edits that keep a file's own line ends. New text is given with `\n`.
namespace overrun {

std::size_t line_start(std::string_view text, std::size_t at);
/// Just past the end of the line.
std::size_t line_end(std::string_view text, std::size_t at);

/// Going by the first line.
bool has_crlf(std::string_view text);

void insert_lines(std::string& text, std::size_t at, std::string_view lines);
/// Inserts above the line at `at`, indented like it.
void insert_above(std::string& text, std::size_t at, std::string_view lines);
/// Removes the lines from that at `begin` to that at `end`, and a blank line that is then one too
/// many.
void erase_lines(std::string& text, std::size_t begin, std::size_t end);
/// Appends after a blank line.
void append_block(std::string& text, std::string_view lines);

}  // namespace overrun
