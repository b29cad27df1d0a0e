#include "failures/output_text.hpp"
#include <algorithm>
#include <functional>
#include "base/text.hpp"
#include "failures/signature.hpp"
#include "frameworks/frameworks.hpp"

namespace overrun {
namespace {

/// The case that was cut, else the first that failed, else null.
const CaseResult* case_in_trouble(const CaseLog& log) {
  if (log.interrupted() != nullptr) return log.interrupted();
  const auto failed = std::ranges::find(log.cases, CaseStatus::failed, &CaseResult::status);
  return failed == log.cases.end() ? nullptr : &*failed;
}

}  // namespace

OutputText::OutputText(std::string text) : text_(std::move(text)) {
  starts_.reserve(static_cast<std::size_t>(std::ranges::count(text_, '\n')) + 1);
  for (auto end = text_.find('\n'); end != std::string::npos && end + 1 < text_.size();
       end = text_.find('\n', end + 1)) {
    longest_ = std::max(longest_, end - starts_.back());
    starts_.push_back(static_cast<std::uint32_t>(end + 1));
  }
  longest_ = std::max(longest_, text_.size() - starts_.back());
}

std::size_t OutputText::line_at(std::size_t offset) const {
  return static_cast<std::size_t>(std::ranges::upper_bound(starts_, offset) - starts_.begin()) - 1;
}

std::string_view OutputText::lines(std::size_t first, std::size_t last) const {
  const auto part = text().substr(start_of(first), start_of(last + 1) - start_of(first));
  return part.substr(0, part.size() - (part.ends_with('\n') ? 1 : 0));
}

std::optional<std::size_t> OutputText::find(std::string_view words, std::size_t from,
                                            bool backwards) const {
  const auto folded = [](char c) { return lower_letter(c); };
  for (const auto part : {backwards ? text().substr(0, from) : text().substr(from), text()}) {
    const auto match = backwards ? std::ranges::find_end(part, words, {}, folded, folded)
                                 : std::ranges::search(part, words, {}, folded, folded);
    if (!match.empty()) return static_cast<std::size_t>(match.data() - text_.data());
  }
  return std::nullopt;
}

std::size_t OutputText::trouble(const std::optional<CaseLog>& log) const {
  const auto* framework = log ? framework_with(log->framework) : nullptr;
  const auto* shown = framework != nullptr ? case_in_trouble(*log) : nullptr;
  if (shown != nullptr) {
    if (const auto at = framework->find_case(text_, shown->name)) return *at;
  }
  const auto line = failure_signature(text_, "", false).line;
  return line.empty() ? text_.size() : std::min(text_.find(line.substr(0, 200)), text_.size());
}

}  // namespace overrun
