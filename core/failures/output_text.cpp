#include "failures/output_text.hpp"
#include <algorithm>
#include <functional>
#include "base/text.hpp"
#include "failures/signature.hpp"
#include "frameworks/frameworks.hpp"
#include "timing/parameters.hpp"

namespace overrun {
namespace {

/// The case that was cut, else the first that failed, else null.
const CaseResult* case_in_trouble(const CaseLog& log) {
  if (log.interrupted() != nullptr) return log.interrupted();
  const auto failed = std::ranges::find(log.cases, CaseStatus::failed, &CaseResult::status);
  if (failed == log.cases.end()) return nullptr;
  return &*failed;
}

const char* find_in_any_case(std::string_view text, std::string_view words, bool backwards) {
  const auto folded = [](char c) { return lower_letter(c); };
  const auto match = backwards ? std::ranges::find_end(text, words, {}, folded, folded)
                               : std::ranges::search(text, words, {}, folded, folded);
  if (match.empty()) return nullptr;
  return match.data();
}

std::optional<std::size_t> start_of_case_in_trouble(std::string_view text, const CaseLog& log) {
  const auto* framework = framework_with(log.framework);
  const auto* result = case_in_trouble(log);
  if (framework == nullptr || result == nullptr) return std::nullopt;
  return framework->find_case(text, result->name);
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
  auto part = text().substr(start_of(first), start_of(last + 1) - start_of(first));
  if (part.ends_with('\n')) part.remove_suffix(1);
  return part;
}

std::optional<std::size_t> OutputText::find(std::string_view words, std::size_t from,
                                            bool backwards) const {
  const auto nearer_part = backwards ? text().substr(0, from) : text().substr(from);
  for (const auto part : {nearer_part, text()}) {
    if (const auto* match = find_in_any_case(part, words, backwards))
      return static_cast<std::size_t>(match - text_.data());
  }
  return std::nullopt;
}

std::size_t OutputText::trouble(const std::optional<CaseLog>& log) const {
  if (log) {
    if (const auto start = start_of_case_in_trouble(text_, *log)) return *start;
  }
  const auto line = failure_signature(text_, "", false).line;
  if (line.empty()) return text_.size();
  return std::min(text_.find(line.substr(0, parameters::failures::line_search_bytes)),
                  text_.size());
}

}  // namespace overrun
