#pragma once

#include "advice/backtest.hpp"
#include "advice/coverage.hpp"
#include "advice/follow_up.hpp"
#include "compare/pull_request.hpp"
#include "model/source.hpp"
#include "patch/stale.hpp"
#include "report/row_writer.hpp"

// The fields that scripts rely on. Add to them; never rename or remove one.
namespace overrun {

Record run_record(const SubmissionHeader& submission, const Run& run, const std::string& url);
Record case_record(const SubmissionHeader& submission, const std::string& test,
                   const CaseResult& result, const CaseName& parts, bool truncated);
Record build_record(const SubmissionHeader& submission, const Facets& facets,
                    const std::vector<Commit>& commits);
Record build_record(const MissingBuild& missing, const Facets& facets);
Record risk_record(const Risk& risk);
Value forecast_value(const std::optional<Forecast>& forecast);
Record advice_record(const Advice& advice);
std::vector<Record> coverage_records(const Advice& advice, const CoverageGrid& grid);
Record type_record(const std::string& project, const std::string& build, const TypeCost& cost,
                   const std::vector<OptionEffect>& removable);
Record follow_up_record(const FollowUp& result);
Record stale_record(const StaleEntry& entry);
Record backtest_record(const Backtest& score);
Record pull_request_record(const PullRequestFinding& finding);
Record source_record(const Source& source);

}  // namespace overrun
