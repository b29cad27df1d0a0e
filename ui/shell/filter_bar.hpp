#pragma once

#include <QToolBar>
#include "model/filter.hpp"

class QComboBox;
class QLineEdit;

namespace overrun::ui {

/// The one filter of all pages, and the trail of earlier ones.
class FilterBar : public QToolBar {
  Q_OBJECT
 public:
  struct State {
    QString project;
    QString from;
    QString to;
    QString facets;
    QString site;
    QString search;

    bool operator==(const State&) const = default;
    /// All but the search, which only hides rows.
    QString evidence() const { return QStringList{project, from, to, facets, site}.join('\n'); }
    /// Throws UsageError.
    Filter filter() const;
  };

  explicit FilterBar(QWidget* parent);

  const State& state() const { return trail_[place_]; }
  void go_to(const State& state);
  void offer_projects(const QStringList& projects);

 Q_SIGNALS:
  void evidence_changed();
  void search_changed(const QString& text);
  void refused(const QString& why);

 private:
  QLineEdit* add_field(const char* name, const QString& placeholder, const QString& tip,
                       int digits);
  void take_fields();
  void show_place(std::size_t place, const State& before);

  std::vector<State> trail_{State{}};
  std::size_t place_ = 0;
  bool is_typing_ = false;
  QAction* back_;
  QAction* forward_;
  QComboBox* project_;
  QLineEdit* from_;
  QLineEdit* to_;
  QLineEdit* facets_;
  QLineEdit* site_;
  QLineEdit* search_;
};

}  // namespace overrun::ui
