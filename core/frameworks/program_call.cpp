#include "frameworks/program_call.hpp"

#include <algorithm>

namespace overrun {

void ProgramCall::drop_options(const Names& options) {
  Names kept;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const auto& word = arguments[i];
    if (has(options, word)) {
      ++i;
    } else if (!has(options, word.substr(0, word.find('=')))) {
      kept.push_back(word);
    }
  }
  arguments = std::move(kept);
}

void ProgramCall::drop_starting_with(const Names& starts) {
  std::erase_if(arguments, [&](const std::string& word) {
    return std::ranges::any_of(starts, [&](const auto& start) { return word.starts_with(start); });
  });
}

void ProgramCall::unset(const Names& variables) {
  for (const auto& name : variables) environment[name] = std::nullopt;
}

std::string ProgramCall::variable(const std::string& name) const {
  const auto found = environment.find(name);
  return found == environment.end() ? "" : found->second.value_or("");
}

std::string ProgramCall::command() const {
  return '"' + join(arguments, "\" \"") + '"';
}

}  // namespace overrun
