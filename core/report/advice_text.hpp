#pragma once

#include "advice/advice.hpp"
#include "advice/quiet_builds.hpp"
#include "report/timing_text.hpp"

// Words for advice.
namespace overrun {

/// How a case's name is to be shown.
using CaseLabel = std::function<std::string(const std::string&)>;
/// "double", "offset int".
std::string type_text(const CaseType& type);
/// "spmv from 80 s to 41 s (6 cases fewer)".
std::string effect_text(const TestEffect& effect);
/// The name, with its types where it has only their position.
std::string case_text(const Advice& advice, const std::string& name);

/// What happened, why, what to do, and how sure that is.
std::string reason_text(const Advice& advice);
std::string reason_text(const Advice& advice, const CaseLabel& label);
/// What an offer does, brings and costs.
std::string offer_text(const Offer& offer, const Advice& advice);
std::string offer_text(const Offer& offer, const Advice& advice, const CaseLabel& label);
/// A few words: "Disable 2 cases".
std::string change_title(const Change& change);
/// What the next run will be like after a change, and which families it loses.
std::string outlook_text(const Advice& advice, const Change& change);
enum class Alternatives { in_short, in_full };
/// The whole advice for a terminal: what to do, why, and what else would do.
std::string advice_text(const Advice& advice, Alternatives alternatives);

std::string quiet_builds_text(const QuietBuilds& quiet);

}  // namespace overrun
