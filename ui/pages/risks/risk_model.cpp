#include "pages/risks/risk_model.hpp"
#include "shell/job.hpp"

#include "report/timing_text.hpp"
#include "widgets/look.hpp"

#include <QPainter>

namespace overrun::ui {
namespace {

/// A bar for each night, as high as its share of the limit. A timeout fills the height and bears a
/// notch, a failure is hollow, and a night without a result is a dot.
void paint_nights(QPainter& painter, const QRectF& area, const Risk& risk, DayRange days,
                  const QColor& text) {
  constexpr int most_nights = 28;
  days.first = std::max(days.first, DayRange::ending(days.last, most_nights).first);
  std::vector<const StoredRun*> worst(static_cast<std::size_t>(std::max(days.length(), 0)));
  for (const auto& site : risk.sites) {
    for (const auto& run : site.series->runs) {
      if (!days.contains(run.day()) || run.status == Status::skipped) continue;
      auto*& shown = worst[static_cast<std::size_t>((run.day() - days.first).count())];
      if (shown == nullptr ||
          std::tie(run.status, run.seconds) > std::tie(shown->status, shown->seconds))
        shown = &run;
    }
  }
  const double width = area.width() / static_cast<double>(std::max<std::size_t>(worst.size(), 1));
  for (std::size_t night = 0; night < worst.size(); ++night) {
    QRectF bar(area.left() + width * static_cast<double>(night), area.top(), width - 1.5,
               area.height());
    const auto* run = worst[night];
    if (run == nullptr) {
      painter.fillRect(QRectF(bar.center().x() - 1, bar.bottom() - 2, 2, 2), faded(text, 110));
    } else if (run->timed_out()) {
      painter.fillRect(bar.adjusted(0, 5, 0, 0), vermilion);
      painter.fillRect(QRectF(bar.topLeft(), QSizeF(bar.width(), 3)), vermilion);
    } else if (run->status == Status::failed) {
      painter.setPen(purple);
      painter.drawRect(bar);
    } else {
      const double share =
          risk.limit.seconds ? std::min(run->seconds.value_or(0) / *risk.limit.seconds, 1.0) : 0;
      bar.setTop(bar.bottom() - std::max(share * area.height(), 2.0));
      painter.fillRect(bar, sky);
    }
  }
}

}  // namespace

std::string action_text(const Advice& advice) {
  const auto& cases = advice.change.cases();
  if (!cases.disable.empty()) return fmt::format("disable {}", cases.disable.size());
  if (!cases.enable.empty()) return fmt::format("put back {}", cases.enable.size());
  return replace_all(name_of(advice.change.action()), "_", " ");
}

void RiskModel::show(SessionPtr session, const Search& search, bool with_healthy) {
  beginResetModel();
  release_later(std::exchange(session_, std::move(session)));
  std::tie(search_, with_healthy_) = std::pair(search, with_healthy);
  const auto& findings = session_->findings;
  rows_ = with_healthy ? findings.risks : std::vector<const Risk*>();
  if (!with_healthy)
    std::ranges::transform(findings.advice, std::back_inserter(rows_),
                           [](const Advice* advice) { return &advice->risk; });
  std::erase_if(rows_, [&](const Risk* risk) {
    return !search.finds({risk->test, risk->build, risk->project});
  });
  if (sorted_by_ == worst) std::ranges::stable_sort(rows_, {}, &Risk::share);
  if (sorted_by_ == test || sorted_by_ == build)
    std::ranges::stable_sort(rows_, {}, sorted_by_ == test ? &Risk::test : &Risk::build);
  if (sorted_by_ == action)
    std::ranges::stable_sort(rows_, {},
                             [this](const Risk* risk) { return text_of(*risk, action); });
  if (sorted_by_ >= 0 && order_ == Qt::DescendingOrder) std::ranges::reverse(rows_);
  endResetModel();
}

void RiskModel::sort(int column, Qt::SortOrder order) {
  std::tie(sorted_by_, order_) = std::pair(column, order);
  if (session_) show(session_, search_, with_healthy_);
}

const Risk* RiskModel::risk_at(int row) const {
  return row >= 0 && row < rowCount() ? rows_[static_cast<std::size_t>(row)] : nullptr;
}

int RiskModel::row_of(const std::string& project, const std::string& test_name,
                      const std::string& build_name) const {
  const auto found = std::ranges::find_if(rows_, [&](const Risk* r) {
    return r->test == test_name && r->build == build_name && r->project == project;
  });
  return found == rows_.end() ? -1 : static_cast<int>(found - rows_.begin());
}

std::string RiskModel::text_of(const Risk& risk, int column) const {
  switch (column) {
    case level: return std::string(name_of(risk.level()));
    case test: return risk.test;
    case build: return session_->short_build(risk.project, risk.build);
    case worst: return worst_text(risk);
    case action: {
      const auto* advice = session_->findings.advice_for(risk);
      return advice != nullptr && advice->is_listed() ? action_text(*advice) : "";
    }
    default: return "";
  }
}

QVariant RiskModel::data(const QModelIndex& index, int role) const {
  const auto* risk = risk_at(index.row());
  if (risk == nullptr) return {};
  if (role == Qt::DisplayRole) return qt(text_of(*risk, index.column()));
  if (role == Qt::DecorationRole && index.column() == level) return colour_of(risk->level());
  if (role != Qt::ToolTipRole) return {};
  return tooltip(fmt::format("{}\n{} in {}\n{} in {} on {}\nThe limit{} is {}", risk->test,
                             risk->build, risk->project,
                             counted(static_cast<std::size_t>(risk->worst().timeouts), "timeout"),
                             counted(static_cast<std::size_t>(risk->worst().runs), "run"),
                             place_text(*risk->worst().series),
                             risk->limit.seconds ? " of " + seconds_text(*risk->limit.seconds) : "",
                             limit_source_text(risk->limit.source)));
}

QVariant RiskModel::headerData(int section, Qt::Orientation orientation, int role) const {
  static const QStringList titles{"Risk",          "Test",          "Build",
                                  "Recent nights", "Worst / limit", "Advice"};
  if (orientation != Qt::Horizontal) return {};
  if (role == Qt::ToolTipRole && section == nights)
    return "Height: share of the limit. Notched: timeout. Hollow: failed. Dot: no result.";
  return role == Qt::DisplayRole ? titles.value(section) : QVariant();
}

void RiskDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option,
                         const QModelIndex& index) const {
  QStyledItemDelegate::paint(painter, option, index);
  const auto* risk = model_->risk_at(index.row());
  auto area = QRectF(option.rect).adjusted(3, 3, -3, -3);
  painter->save();
  if (index.column() == RiskModel::nights) {
    if ((option.state & QStyle::State_Selected) != 0)
      painter->fillRect(area.adjusted(-2, -1, 1, 1), option.palette.base());
    paint_nights(*painter, area, *risk, model_->days_of(*risk), option.palette.text().color());
  } else if (index.column() == RiskModel::worst) {
    painter->fillRect(QRectF(area.right() - 1, area.top() - 1, 1, area.height() + 2),
                      option.palette.text());
    area.setWidth(area.width() * std::min(risk->share(), 1.0));
    painter->fillRect(area, faded(colour_of(risk->level()), 85));
  }
  painter->restore();
}

}  // namespace overrun::ui
