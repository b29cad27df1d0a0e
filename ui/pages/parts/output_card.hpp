#pragma once

#include "shell/page.hpp"
#include "widgets/widgets.hpp"
#include "workspace/listings.hpp"

class QLineEdit;

namespace overrun::ui {

class OutputView;

/// One run's output, with a search and a diff against the last pass.
class OutputCard : public QWidget {
  Q_OBJECT

 public:
  explicit OutputCard(const Context& context);

  /// Each may be null. `test` holds the run, and the passes to compare it with.
  void show_run(const SessionPtr& session, const StoredRun* run, const TestHistory* test);
  /// The run's page on its server, or nothing.
  const std::string& address() const { return view_.url; }

 Q_SIGNALS:
  void run_read(const overrun::RunDetails& details);

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  void show_view();
  void show_difference();
  void fetch_if_looked_at();

  Context context_;
  WorkspaceOptions options_;
  std::optional<RunKey> key_;
  std::optional<RunKey> last_pass_;
  RunView view_;
  std::set<RunKey> asked_for_;
  LineLabel* origin_;
  QLineEdit* find_;
  QPushButton* against_;
  QPushButton* save_;
  OutputView* output_;
  LineLabel* note_;
  Job job_{this};
};

/// The newest run before this one in its build, of those that `wanted` takes. Null if there is
/// none.
const StoredRun* run_before(const StoredRun& run, const TestHistory& test,
                            const std::function<bool(const StoredRun&)>& wanted);

}  // namespace overrun::ui
