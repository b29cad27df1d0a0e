#include "charts/cases_chart.hpp"
#include "widgets/names.hpp"

#include "frameworks/frameworks.hpp"
#include "widgets/look.hpp"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

namespace overrun::ui {
namespace {

constexpr int row_height = 21;
constexpr int label_width = 210;
constexpr int right_margin = 16;

bool is_cut(const CasesChart::Bar& bar) {
  return bar.result.status == CaseStatus::interrupted;
}

QColor bar_colour(const CasesChart::Bar& bar, std::size_t twin) {
  if (is_cut(bar)) return vermilion;
  if (bar.result.status == CaseStatus::failed) return purple;
  return twin % 2 == 0 ? sky : green;
}

std::string caption_of(const CasesChart::Bar& bar) {
  auto time = seconds_text(bar.seconds);
  if (is_cut(bar)) time = bar.seconds > 0 ? "cut after " + time : "cut";
  return std::string(trim(telling_type(bar.parts) + " " + time +
                          (bar.result.status == CaseStatus::failed ? " failed" : "")));
}

}  // namespace

CasesChart::CasesChart(QWidget* parent) : QWidget(parent) {
  setObjectName("cases_chart");
  setAccessibleName("The run's cases against the limit");
  setMinimumHeight(4 * row_height);
}

void CasesChart::show_run(const CaseLog& log, std::optional<double> total,
                          std::optional<double> limit) {
  rows_.clear();
  std::map<std::string, std::size_t> row_of;
  const CaseVocabulary vocabulary(log, {});
  double clock = 0;
  for (const auto& result : log.cases) {
    // Cases without a time would otherwise be charged to the cut one.
    const bool cut = &result == log.interrupted() && log.accounts_for_the_rest();
    const Bar bar{result, clock,
                  cut ? std::max(total.value_or(0) - log.finished_seconds(), 0.0)
                      : result.seconds.value_or(0),
                  vocabulary.split(result.name, result.type)};
    const auto [row, is_new] = row_of.try_emplace(bar.parts.twin_key(), rows_.size());
    if (is_new) rows_.push_back({short_family(bar.parts)});
    rows_[row->second].bars.push_back(bar);
    rows_[row->second].seconds += bar.seconds;
    clock += bar.seconds;
  }
  const double end = std::max({clock, total.value_or(0), 1e-3});
  limit_ = limit && *limit < 5 * end ? limit : std::nullopt;
  span_ = std::max(end, limit_.value_or(0));
  update();
}

std::vector<const CasesChart::Row*> CasesChart::visible_rows() const {
  std::vector<const Row*> rows;
  for (const auto& row : rows_) rows.push_back(&row);
  std::ranges::stable_sort(rows, std::greater(), [](const Row* row) {
    return std::pair(std::ranges::any_of(row->bars, is_cut), row->seconds);
  });
  rows.resize(std::min<std::size_t>(
      rows.size(), static_cast<std::size_t>(std::max(height() / row_height - 1, 1))));
  std::ranges::sort(rows);
  return rows;
}

double CasesChart::x_of(double seconds) const {
  return label_width + (width() - label_width - right_margin) * seconds / span_;
}

QRectF CasesChart::rect_of(const Bar& bar, std::size_t row) const {
  const double left = x_of(bar.start);
  return {left, static_cast<double>(row) * row_height + 3,
          std::max(x_of(bar.start + bar.seconds) - left - 1, 2.0), row_height - 3};
}

void CasesChart::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.fillRect(rect(), palette().base());
  if (rows_.empty()) return;
  const auto text = palette().text().color();
  const auto rows = visible_rows();
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const auto& bars = rows[i]->bars;
    const auto line = rect_of(bars.front(), i);
    painter.setPen(text);
    painter.drawText(
        QRectF(4, line.top(), label_width - 12, line.height()), Qt::AlignRight | Qt::AlignVCenter,
        fontMetrics().elidedText(qt(rows[i]->family), Qt::ElideMiddle, label_width - 12));
    Names outside;
    for (std::size_t twin = 0; twin < bars.size(); ++twin) {
      const auto& bar = bars[twin];
      const auto area = rect_of(bar, i);
      const auto colour = bar_colour(bar, twin);
      painter.fillRect(area, faded(colour, 120));
      if (is_cut(bar)) painter.fillRect(area, QBrush(faded(colour, 150), Qt::BDiagPattern));
      if (const auto caption = caption_of(bar);
          fontMetrics().horizontalAdvance(qt(caption)) + 6 < area.width()) {
        painter.drawText(area, Qt::AlignCenter, qt(caption));
      } else {
        outside.push_back(caption);
      }
    }
    // Captions that do not fit their bar go on the side that has more room.
    const QRectF before(label_width, line.top(), line.left() - label_width - 6, line.height());
    const double end = rect_of(bars.back(), i).right() + 6;
    const QRectF after(end, line.top(), width() - right_margin - end, line.height());
    const auto& room = before.width() > after.width() ? before : after;
    painter.drawText(room, Qt::AlignVCenter | (&room == &before ? Qt::AlignRight : Qt::AlignLeft),
                     fontMetrics().elidedText(qt(join(outside, ", ")), Qt::ElideMiddle,
                                              static_cast<int>(room.width())));
  }
  const QRectF foot(label_width, height() - row_height,
                    x_of(limit_.value_or(span_)) - label_width - 4, row_height);
  const auto left_out = rows_.size() - rows.size();
  painter.setPen(faded(text, 170));
  painter.drawText(
      foot, Qt::AlignLeft | Qt::AlignVCenter,
      left_out == 0 ? "0 s" : QString("0 s    (quicker families not shown: %1)").arg(left_out));
  painter.drawText(foot, Qt::AlignRight | Qt::AlignVCenter,
                   qt((limit_ ? "limit " : "") + seconds_text(limit_.value_or(span_))));
  painter.setPen(QPen(vermilion, 1.2, Qt::DashLine));
  if (limit_) painter.drawLine(QPointF(x_of(*limit_), 0), QPointF(x_of(*limit_), height()));
}

bool CasesChart::event(QEvent* event) {
  if (event->type() != QEvent::ToolTip) return QWidget::event(event);
  const auto* help = static_cast<QHelpEvent*>(event);
  const auto rows = visible_rows();
  Names lines;
  if (const auto row = static_cast<std::size_t>(help->y() / row_height); row < rows.size()) {
    for (const auto& bar : rows[row]->bars)
      lines.push_back(bar.result.name + ": " + caption_of(bar));
  }
  QToolTip::showText(help->globalPos(), lines.empty() ? QString() : tooltip(join(lines, "\n")),
                     this);
  return true;
}

}  // namespace overrun::ui
