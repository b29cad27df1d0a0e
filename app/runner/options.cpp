#include "options.hpp"
#include <algorithm>
#include <charconv>
#include <stdexcept>

namespace overrun::runner {

Options::Options(const std::vector<std::string>& words) {
  for (const auto& word : words) {
    const auto equals = word.find('=');
    if (equals == std::string::npos)
      throw std::runtime_error("'" + word + "' needs the form key=value");
    given_[word.substr(0, equals)] = word.substr(equals + 1);
  }
}

std::string Options::text(const std::string& key, const std::string& otherwise) {
  known_.push_back(key);
  const auto found = given_.find(key);
  return used_[key] = found == given_.end() ? otherwise : found->second;
}

int Options::count(const std::string& key, int otherwise, int least, int most) {
  const auto value = text(key, std::to_string(otherwise));
  int number = 0;
  const auto [end, error] = std::from_chars(value.data(), value.data() + value.size(), number);
  if (error != std::errc() || *end != '\0' || number < least || number > most)
    throw std::runtime_error(key + " needs a whole number from " + std::to_string(least) + " to " +
                             std::to_string(most) + ", not '" + value + "'");
  return number;
}

std::string Options::take_used() {
  std::string words;
  for (const auto& [key, value] : used_) {
    if (!value.empty()) words += (words.empty() ? "" : " ") + key + "=" + value;
  }
  used_.clear();
  return words;
}

void Options::refuse_others() const {
  for (const auto& [key, value] : given_) {
    if (std::find(known_.begin(), known_.end(), key) == known_.end())
      throw std::runtime_error("this kernel has no size '" + key + "' here; it has " +
                               Options(*this).take_used());
  }
}

}  // namespace overrun::runner
