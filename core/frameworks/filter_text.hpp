#pragma once

#include "model/run.hpp"

// What the frameworks' filters share.
namespace overrun {

/// The name with `?` for each character that is neither part of a word nor one of `kept`.
std::string with_wildcards(std::string_view name, std::string_view kept);

/// Whether a log's reader keeps a case of this name: it is not empty, and within the limit.
bool is_case_name(std::string_view name);

/// Whether a name can pass through a CMake list and a command line as it is.
bool is_safe_in_lists(std::string_view name);

/// Tells apart cases of one name, as in two suites: the second becomes `name (same name) #2`.
void number_namesakes(std::vector<CaseResult>& cases);
void number_namesakes(Names& names);
/// The name as its framework knows it.
std::string_view without_namesake_number(std::string_view name);
/// The words of a command line as CTest prints it, where each argument stands in quotes.
Names command_words(std::string_view command);

}  // namespace overrun
