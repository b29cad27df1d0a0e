#pragma once

#include <map>
#include <string>
#include <string_view>

namespace overrun::test {

/// Feeds bytes to the parsers of one kind, and checks what must hold of any result. It throws
/// std::runtime_error for a refusal and std::logic_error for a broken property.
using Parser = void (*)(std::string_view bytes);

/// By the name of the folder in `seeds` that holds their inputs.
const std::map<std::string, Parser>& fuzzed_parsers();
/// False for a refusal.
bool accepts(Parser parse, std::string_view bytes);

}  // namespace overrun::test
