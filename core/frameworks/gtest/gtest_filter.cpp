#include "frameworks/gtest/gtest_filter.hpp"

#include "frameworks/filter_text.hpp"

namespace overrun {
namespace {

bool spells_out(std::string_view pattern, std::string_view name) {
  return !contains(pattern, "*") && glob_matches(pattern, name);
}

}  // namespace

GtestFilter::GtestFilter(std::string_view text) {
  const auto dash = text.find('-');
  positive_ = split(text.substr(0, dash), ":");
  if (dash != std::string_view::npos) negative_ = split(text.substr(dash + 1), ":");
}

bool GtestFilter::runs(std::string_view name) const {
  return (positive_.empty() || any_glob_matches(positive_, name)) &&
         !any_glob_matches(negative_, name);
}

bool GtestFilter::can_put_back(std::string_view name) const {
  auto changed = *this;
  changed.put_back(name);
  return !runs(name) && changed.runs(name);
}

bool GtestFilter::selects_only(std::string_view name) const {
  return positive_.size() == 1 && spells_out(positive_[0], name);
}

void GtestFilter::exclude(std::string_view name) {
  if (runs(name)) negative_.push_back(gtest_pattern(name));
}

void GtestFilter::put_back(std::string_view name) {
  std::erase_if(negative_, [&](const auto& pattern) { return spells_out(pattern, name); });
}

std::string GtestFilter::text() const {
  if (negative_.empty()) return positive_.empty() ? "*" : join(positive_, ":");
  return join(positive_, ":") + "-" + join(negative_, ":");
}

std::string gtest_pattern(std::string_view name) {
  return with_wildcards(name, "./");
}

}  // namespace overrun
