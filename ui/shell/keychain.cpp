#include "shell/keychain.hpp"

#include <qt6keychain/keychain.h>

#include <QSettings>

namespace overrun::ui::keychain {
namespace {

constexpr auto service = "Overrun";
constexpr auto hosts_setting = "hosts_with_tokens";

void read_next(QObject* owner, QStringList hosts, const Tokens& tokens,
               const std::function<void(const Tokens&)>& done) {
  if (hosts.isEmpty()) return done(tokens);
  auto* job = new QKeychain::ReadPasswordJob(service);
  job->setKey(hosts.takeLast());
  QObject::connect(job, &QKeychain::Job::finished, owner, [=] {
    auto found = tokens;
    if (job->error() == QKeychain::NoError)
      found[job->key().toStdString()] = job->textData().toStdString();
    read_next(owner, hosts, found, done);
  });
  job->start();
}

}  // namespace

void read_all(QObject* owner, const std::function<void(const Tokens&)>& done) {
  read_next(owner, QSettings().value(hosts_setting).toStringList(), {}, done);
}

void write(QObject* owner, const QString& host, const QString& token,
           const std::function<void(const QString&)>& done) {
  QKeychain::Job* job = nullptr;
  if (token.isEmpty()) {
    job = new QKeychain::DeletePasswordJob(service);
  } else {
    auto* writing = new QKeychain::WritePasswordJob(service);
    writing->setTextData(token);
    job = writing;
  }
  job->setKey(host);
  job->setInsecureFallback(false);
  QObject::connect(job, &QKeychain::Job::finished, owner, [=] {
    const bool worked =
        job->error() == QKeychain::NoError || job->error() == QKeychain::EntryNotFound;
    if (!worked) {
      const auto text =
          token.isEmpty()
              ? QObject::tr("The keychain did not forget the token (%1).")
              : QObject::tr(
                    "The keychain did not take the token (%1). Put it in ~/.netrc instead.");
      return done(text.arg(job->errorString()));
    }
    auto hosts = QSettings().value(hosts_setting).toStringList();
    hosts.removeAll(host);
    if (!token.isEmpty()) hosts.append(host);
    QSettings().setValue(hosts_setting, hosts);
    done("");
  });
  job->start();
}

}  // namespace overrun::ui::keychain
