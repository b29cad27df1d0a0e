#include "execute/case_queue.hpp"

#include <algorithm>

namespace overrun {

CaseQueue::CaseQueue(Names cases, const DashboardTimes& dashboard, double startup_seconds)
    : cases_(std::move(cases)), startup_seconds_(startup_seconds) {
  const auto seconds_of = [&](const std::string& name) -> std::optional<double> {
    const auto found = dashboard.finished.find(name);
    if (found == dashboard.finished.end()) return std::nullopt;
    return found->second;
  };
  std::ranges::stable_sort(cases_, {}, [&](const std::string& name) {
    const auto seconds = seconds_of(name);
    return std::pair(seconds.has_value(), -seconds.value_or(0));
  });
  for (const auto& name : cases_) on_dashboard_.push_back(seconds_of(name));
}

void CaseQueue::advance(double seconds) {
  spent_ += seconds;
  if (const auto there = on_dashboard_[done_]) {
    compared_here_ += std::max(seconds - startup_seconds_, 0.0);
    compared_there_ += *there;
  }
  ++done_;
}

std::optional<double> CaseQueue::seconds_left(double running) const {
  const double pace = compared_there_ > 0 ? compared_here_ / compared_there_ : 1;
  double left = 0;
  for (auto i = done_; i < cases_.size(); ++i) {
    if (!on_dashboard_[i] && done_ == 0) return std::nullopt;
    const double expected = on_dashboard_[i] ? startup_seconds_ + pace * *on_dashboard_[i]
                                             : spent_ / static_cast<double>(done_);
    left += i == done_ ? std::max(expected - running, 0.0) : expected;
  }
  return left;
}

}  // namespace overrun
