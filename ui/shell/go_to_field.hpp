#pragma once

#include "shell/page.hpp"

#include <QLineEdit>
#include <QStandardItemModel>

class QCompleter;

namespace overrun::ui {

/// Finds any test, case or build by words of its name, and goes there.
class GoToField : public QLineEdit {
  Q_OBJECT

 public:
  explicit GoToField(const Context& context);

 protected:
  void focusInEvent(QFocusEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  struct Index {
    std::vector<Place> places;
    std::weak_ptr<const Session> of;
  };

  void build_index();
  void list_matches();
  void open_match(int row);

  Context context_;
  Index index_;
  std::vector<Place> matches_;
  QStandardItemModel list_;
  QCompleter* completer_;
  bool opens_first_match_ = false;  // Return came before the index
  Job job_{this};
};

}  // namespace overrun::ui
