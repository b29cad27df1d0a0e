#pragma once

#include "patch/patch.hpp"
#include "shell/page.hpp"
#include "widgets/cards.hpp"
#include "widgets/listing.hpp"
#include "widgets/table.hpp"

namespace overrun::ui {

class OutputView;
class TrialCard;

/// The patch for the picked changes, what it loses, and what became of earlier ones.
class ChangesPage : public Page {
  Q_OBJECT

 public:
  explicit ChangesPage(const Context& context);

 protected:
  void load() override;
  void select(const Place& place) override;

 private:
  struct Draft {
    Patch patch;
    Listing listing;
    QString sum_of_losses;
    QString losses;
  };

  QWidget* make_header();
  QWidget* make_side();
  void offer_options(QMenu* menu);
  void ask_for_ini_section();
  void list_changes();
  void list_earlier_patches();
  void draft_patch();
  void show_draft(Draft draft);
  void show_text();
  void scroll_to_current();
  void try_out();
  void save();
  void apply();
  bool needs_checkout() const;

  LineLabel* headline_;
  QPushButton* checkout_ = nullptr;
  QPushButton* try_ = nullptr;
  QPushButton* copy_ = nullptr;
  QPushButton* save_ = nullptr;
  QPushButton* apply_ = nullptr;
  Notice* left_out_;
  TableOf<const Advice*>* changes_;
  QLabel* sum_of_losses_;
  QLabel* losses_;
  Chips* texts_;
  QPlainTextEdit* text_;
  OutputView* diff_;
  TrialCard* trial_;
  TableOf<const FollowUp*>* earlier_;
  QWidget* earlier_card_;
  Patch patch_;
  std::string applied_message_;
  bool keeps_output_ = false;
};

}  // namespace overrun::ui
