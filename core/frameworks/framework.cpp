#include "frameworks/framework.hpp"

namespace overrun {

std::optional<std::string> TestFramework::filter_in(std::string_view command) const {
  const auto flag = filter_flag();
  const auto at = command.rfind(flag);
  if (flag.empty() || at == std::string_view::npos) return std::nullopt;
  const bool quoted = at > 0 && command[at - 1] == '"';
  const auto value = command.substr(at + flag.size());
  return std::string(value.substr(0, value.find_first_of(quoted ? "\"" : "\" \n")));
}

}  // namespace overrun
