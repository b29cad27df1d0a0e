#include "widgets/table.hpp"

#include "base/csv.hpp"
#include "widgets/cell_painter.hpp"
#include "widgets/dialogs.hpp"
#include "widgets/widgets.hpp"
#include "widgets/words.hpp"

#include <QHeaderView>
#include <QKeyEvent>
#include <QPainter>
#include <QScopedValueRollback>
#include <QScrollBar>
#include <QStyle>

namespace overrun::ui {
namespace {

/// Line -1 is the header.
Names texts_of_line(const TableModel& model, int line) {
  Names texts;
  for (int column = 0; column < model.columnCount(); ++column) {
    const auto text =
        line < 0 ? model.column_at(column).title : model.cell_at(model.index(line, column)).text;
    texts.push_back(text.toStdString());
  }
  return texts;
}

/// With tabs, so that it pastes into a spreadsheet.
void copy_lines(const TableModel& model, int first, int last) {
  std::string text;
  for (int line = first; line <= last; ++line) {
    auto cells = texts_of_line(model, line);
    for (auto& cell : cells) cell = csv_text_cell(one_line(cell));
    text += join(cells, "\t") + "\n";
  }
  copy_text(qt(text));
}

/// Gives the columns of some kinds what they need, the narrow ones first, out of `room`.
int share_out(std::vector<int>& widths, const std::vector<int>& needs,
              std::vector<std::size_t> columns, int room) {
  std::ranges::sort(columns, {},
                    [&](std::size_t column) { return needs[column] - widths[column]; });
  for (auto left = std::ssize(columns); const auto column : columns) {
    const int more =
        std::clamp(room / static_cast<int>(left--), 0, std::max(needs[column] - widths[column], 0));
    widths[column] += more;
    room -= more;
  }
  return room;
}

}  // namespace

Table::Table(const char* name, const QString& accessible_name, Rows height)
    : model_(new TableModel(this)), painter_(new CellPainter(*model_, this)) {
  setObjectName(name);
  setAccessibleName(accessible_name);
  setModel(model_);
  setItemDelegate(painter_);
  setSelectionBehavior(SelectRows);
  setSelectionMode(SingleSelection);
  setEditTriggers(NoEditTriggers);
  setHorizontalScrollMode(ScrollPerPixel);
  setShowGrid(false);
  setTabKeyNavigation(false);
  setMouseTracking(true);
  const int line = fontMetrics().height();
  const std::map<Rows, int> heights{{Rows::compact, line + 2 * gap},
                                    {Rows::normal, line + 3 * gap},
                                    {Rows::two_lines, 2 * line + 4 * gap}};
  verticalHeader()->hide();
  verticalHeader()->setMinimumSectionSize(1);
  verticalHeader()->setDefaultSectionSize(heights.at(height));
  auto* header = horizontalHeader();
  header->setFont(small_font());
  header->setMinimumSectionSize(gap);
  header->setHighlightSections(false);
  header->setTextElideMode(Qt::ElideMiddle);
  header->setSortIndicator(-1, Qt::AscendingOrder);
  header->setSortIndicatorClearable(true);
  setSortingEnabled(true);
  add_actions();

  connect(header, &QHeaderView::sectionResized, this,
          [this](int column, int /*before*/, int width) {
            if (!is_fitting_) chosen_widths_[model_->column_at(column).title] = width;
          });
  connect(model_, &QAbstractItemModel::modelAboutToBeReset, this, [this] { is_fitting_ = true; });
  connect(model_, &QAbstractItemModel::modelReset, this, &Table::restore_view);
  connect(this, &QTableView::doubleClicked, this, &Table::open_current);
}

void Table::add_actions() {
  add_action(this, "copy_row", tr("Copy the row"), QKeySequence::Copy, [this] {
    if (const int line = currentIndex().row(); line >= 0) copy_lines(*model_, line, line);
  });
  add_action(this, "copy_table", tr("Copy the table"), QKeySequence("Ctrl+Shift+C"),
             [this] { copy_lines(*model_, -1, model_->rowCount() - 1); });
  add_action(this, "export_table", tr("Export as CSV…"), QKeySequence("Ctrl+E"), [this] {
    std::string text;
    for (int line = -1; line < model_->rowCount(); ++line)
      text += csv_line(texts_of_line(*model_, line));
    save_as(this, "table.csv", text);
  });
  add_action(this, "sort_table", tr("Sort by the current column"), QKeySequence("Ctrl+R"), [this] {
    const auto* header = horizontalHeader();
    const bool again = header->sortIndicatorSection() == current_column() &&
                       header->sortIndicatorOrder() == Qt::AscendingOrder;
    sortByColumn(current_column(), again ? Qt::DescendingOrder : Qt::AscendingOrder);
  });
}

void Table::set_empty_text(const QString& text) {
  empty_text_ = text;
  viewport()->update();
}

void Table::show_content(TableContent content) {
  model_->show(std::move(content));
}

void Table::restore_view() {
  const int lines = model_->rowCount();
  horizontalHeader()->setVisible(lines > 0);
  clearSpans();
  std::optional<int> wanted;
  for (int line = 0; line < lines; ++line) {
    if (model_->is_heading(line)) {
      if (model_->columnCount() > 1) setSpan(line, 0, 1, model_->columnCount());
    } else if (!wanted && (current_key_.isEmpty() || model_->key_at(line) == current_key_)) {
      wanted = line;
    }
  }
  measure_columns();
  fit_columns();
  if (lines == 0) return Q_EMIT picked();
  select(model_->row_at(wanted.value_or(0)));
}

void Table::measure_columns() {
  constexpr int measured_lines = 60;
  constexpr int sort_arrow_width = 10;
  needed_widths_.clear();
  bool has_tiles = false;
  for (int column = 0; column < model_->columnCount(); ++column) {
    const auto& about = model_->column_at(column);
    has_tiles |= about.kind == ColumnKind::tile;
    int width =
        CellPainter::width_of({about.title}, ColumnKind::text, fontMetrics()) + sort_arrow_width;
    if (about.kind == ColumnKind::bar) width = 0;  // it grows into any room that is left
    for (int line = 0;
         line < std::min(model_->rowCount(), measured_lines) && about.kind != ColumnKind::tile;
         ++line) {
      if (model_->is_heading(line)) continue;
      width = std::max(width, CellPainter::width_of(model_->cell_at(model_->index(line, column)),
                                                    about.kind, fontMetrics()));
    }
    needed_widths_.push_back(width);
  }
  if (horizontalHeader()->property("dense").toBool() == has_tiles) return;
  horizontalHeader()->setProperty("dense", has_tiles);
  style()->unpolish(horizontalHeader());
  style()->polish(horizontalHeader());
}

void Table::fit_columns() {
  constexpr int least_digits = 14;  // of a column that may be cut
  constexpr int least_tile_digits = 2;
  constexpr int most_tile_digits = 16;
  const int room_for_tiles = viewport()->width() * 3 / 5;
  const int least_room_beside_tiles = viewport()->width() / 8;
  const int fair_width = viewport()->width() / 3;  // of a name or a text
  const int digit = fontMetrics().horizontalAdvance('0');
  // Many tiles grow narrow and lose their titles, so that all stay in view.
  const int titled_tile = least_tile_digits * digit + 2 * gap;
  const int least_tile =
      std::clamp(room_for_tiles / std::max(model_->columnCount() - 1, 1), gap, titled_tile);
  auto needs = needed_widths_;
  auto widths = needs;
  std::map<ColumnKind, std::vector<std::size_t>> flexible;
  int room = viewport()->width();
  for (std::size_t i = 0; i < widths.size(); ++i) {
    const auto& column = model_->column_at(static_cast<int>(i));
    if (const auto chosen = chosen_widths_.find(column.title); chosen != chosen_widths_.end()) {
      widths[i] = chosen->second;
    } else {
      if (column.kind == ColumnKind::name || column.kind == ColumnKind::text)
        widths[i] = std::min(needs[i], least_digits * digit);
      if (column.kind == ColumnKind::tile) {
        widths[i] = least_tile;
        needs[i] = most_tile_digits * digit;
      }
      flexible[column.kind].push_back(i);
    }
    room -= widths[i];
  }
  // Names are readable even if many tiles then need a scroll bar.
  if (!flexible[ColumnKind::tile].empty() && !flexible[ColumnKind::name].empty())
    room = std::max(room, least_room_beside_tiles);
  // But one long name must not push out the text beside it.
  if (!flexible[ColumnKind::text].empty()) {
    auto modest = needs;
    for (auto& need : modest) need = std::min(need, fair_width);
    for (const auto kind : {ColumnKind::name, ColumnKind::text})
      room = share_out(widths, modest, flexible[kind], room);
  }
  for (const auto kind : {ColumnKind::name, ColumnKind::text, ColumnKind::tile})
    room = share_out(widths, needs, flexible[kind], room);
  for (const auto kind : {ColumnKind::bar, ColumnKind::text, ColumnKind::name}) {
    if (!flexible[ColumnKind::tile].empty()) break;
    for (const auto column : flexible[kind]) needs[column] = viewport()->width();
    room = share_out(widths, needs, flexible[kind], room);
  }
  const auto& tiles = flexible[ColumnKind::tile];
  model_->show_tile_titles(tiles.empty() || widths[tiles.front()] >= titled_tile - 1);
  is_fitting_ = true;
  for (std::size_t i = 0; i < widths.size(); ++i) setColumnWidth(static_cast<int>(i), widths[i]);
  is_fitting_ = false;
}

std::optional<std::size_t> Table::current() const {
  const int line = currentIndex().row();
  if (line < 0 || line >= model_->rowCount()) return std::nullopt;
  return model_->row_at(line);
}

void Table::select(std::size_t row, std::optional<int> column) {
  const QScopedValueRollback own(is_own_move_, true);
  for (int line = 0; line < model_->rowCount(); ++line) {
    if (model_->row_at(line) == row && !model_->is_heading(line))
      return setCurrentIndex(
          model_->index(line, std::clamp(column.value_or(column_), 0, model_->columnCount() - 1)));
  }
}

void Table::currentChanged(const QModelIndex& now, const QModelIndex& before) {
  QTableView::currentChanged(now, before);
  if (!now.isValid()) return;
  const bool is_by_user = !is_own_move_;
  current_key_ = model_->key_at(now.row());
  column_ = now.column();
  if (now.row() == 1) scrollToTop();  // or the first heading would stay out of view
  const bool has_tiles = model_->column_at(model_->columnCount() - 1).kind == ColumnKind::tile;
  if (now.row() != before.row() || has_tiles) Q_EMIT picked();
  if (is_by_user) Q_EMIT picked_by_user();
}

QModelIndex Table::cell_with(const std::function<bool(const Cell&)>& wanted) const {
  if (!currentIndex().isValid() || wanted(model_->cell_at(currentIndex()))) return currentIndex();
  for (int column = 0; column < model_->columnCount(); ++column) {
    const auto index = currentIndex().siblingAtColumn(column);
    if (wanted(model_->cell_at(index))) return index;
  }
  return {};
}

void Table::toggle(const QModelIndex& index) {
  if (!index.isValid()) return;
  if (const auto cell = model_->cell_at(index); cell.can_tick)
    Q_EMIT ticked(model_->row_at(index.row()), index.column(), !*cell.ticked);
}

void Table::open_current() {
  const auto linked = cell_with([](const Cell& cell) { return cell.link.has_value(); });
  if (linked.isValid()) return Q_EMIT link_followed(*model_->cell_at(linked).link);
  if (current()) Q_EMIT opened();
}

std::optional<Place> Table::link_at(QPoint point) const {
  const auto index = indexAt(point);
  if (!index.isValid()) return std::nullopt;
  const auto cell = model_->cell_at(index);
  const auto area = CellPainter::link_area(visualRect(index), cell,
                                           model_->column_at(index.column()).kind, fontMetrics());
  return area.contains(point) ? cell.link : std::nullopt;
}

void Table::paintEvent(QPaintEvent* event) {
  QTableView::paintEvent(event);
  if (model_->rowCount() > 0) return;
  QPainter painter(viewport());
  painter.setPen(colour(Tone::muted));
  painter.drawText(viewport()->rect(), Qt::AlignCenter | Qt::TextWordWrap, empty_text_);
}

void Table::resizeEvent(QResizeEvent* event) {
  QTableView::resizeEvent(event);
  if (!is_fitting_) fit_columns();
}

void Table::focusInEvent(QFocusEvent* event) {
  painter_->shows_focus =
      event->reason() == Qt::TabFocusReason || event->reason() == Qt::BacktabFocusReason;
  QTableView::focusInEvent(event);
}

void Table::keyPressEvent(QKeyEvent* event) {
  painter_->shows_focus = true;
  if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) return open_current();
  if (event->key() == Qt::Key_Space)
    return toggle(cell_with([](const Cell& cell) { return cell.ticked.has_value(); }));
  QTableView::keyPressEvent(event);
}

void Table::mouseMoveEvent(QMouseEvent* event) {
  viewport()->setCursor(link_at(event->pos()) ? Qt::PointingHandCursor : Qt::ArrowCursor);
  QTableView::mouseMoveEvent(event);
}

void Table::mouseReleaseEvent(QMouseEvent* event) {
  painter_->shows_focus = false;
  QTableView::mouseReleaseEvent(event);
  const auto index = indexAt(event->pos());
  if (event->button() != Qt::LeftButton || !index.isValid() || index != currentIndex()) return;
  if (CellPainter::tick_area(visualRect(index), model_->cell_at(index)).contains(event->pos()))
    return toggle(index);
  if (const auto link = link_at(event->pos())) Q_EMIT link_followed(*link);
}

}  // namespace overrun::ui
