#include "report/issue_text.hpp"

#include "report/advice_text.hpp"
#include "report/document.hpp"
#include "report/failure_text.hpp"

#include <fmt/core.h>

namespace overrun {

std::string issue_text(const FailureGroup& group) {
  const auto& lead = group.lead();
  Document::List facts;
  for (const auto& fact : group_facts(group))
    facts.items.emplace_back(fact.label, Document::Text{fact.text});
  if (!lead.url.empty()) facts.items.emplace_back("Latest run", Document::Text{lead.url, lead.url});
  return to_markdown({group_extent(group) + ": " + lead.signature.text, {facts}});
}

std::string issue_text(const Advice& advice) {
  const auto& risk = advice.risk;
  Document::List more;
  for (const auto* other : advice.alternatives())
    more.items.emplace_back("Or", Document::Text{offer_text(*other, advice)});
  for (const auto& link : advice.links) more.items.emplace_back("Run", Document::Text{link, link});
  const auto* trouble = risk.worst().timeouts > 0 ? "times out" : "is near its time limit";
  return to_markdown({fmt::format("{} {} in {}", risk.test, trouble, risk.build),
                      {Document::Text{reason_text(advice)}, more}});
}

}  // namespace overrun
