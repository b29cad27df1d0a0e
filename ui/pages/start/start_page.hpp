#pragma once

#include "shell/page.hpp"
#include "shell/project_form.hpp"

namespace overrun::ui {

/// How results get in.
class StartPage : public Page {
  Q_OBJECT

 public:
  explicit StartPage(const Context& context);

  NewProject project() const { return form_->answers(); }
  void suggest_address(const QString& address);

 protected:
  void load() override {}
  void hideEvent(QHideEvent* event) override;

 private:
  QLineEdit* address_;
  ProjectForm* form_;
};

}  // namespace overrun::ui
