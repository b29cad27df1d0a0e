#include <fmt/format.h>
#include <gmock/gmock.h>
#include <unistd.h>
#include <future>
#include "cache/database.hpp"
#include "sample/test_xml_writer.hpp"
#include "support/harness.hpp"
#include "support/small_project.hpp"
#include "workspace/workspace.hpp"

namespace overrun::test {
namespace {

using namespace testing;
namespace fs = std::filesystem;

class Survival : public Test {
 protected:
  Survival() {
    const auto nights = small_project();
    for (std::size_t i = 0; i < nights.size(); ++i)
      box.write(fmt::format("nights/{}/Test.xml", i), write_test_xml(nights[i]));
  }

  Result with_fault(const char* fault, int at, const std::string& command) const {
    return box.shell(fmt::format(
        "ASAN_OPTIONS=verify_asan_link_order=0 LD_PRELOAD='{}' DISK_FAULT={} DISK_FAULT_AT={} '{}' "
        "--cache cache.sqlite {}",
        program("libfaulty-disk.so").string(), fault, at, program("overrun").string(), command));
  }

  void restore(const Path& from) const {
    for (const auto* suffix : {"", "-wal", "-shm", "-journal"})
      fs::remove(box.cache().string() + suffix);
    fs::copy_file(from, box.cache());
  }

  /// Strikes at every write in turn, until the command gets through. Returns the messages seen.
  std::set<std::string> strike_everywhere(const char* fault, const Path& start,
                                          const std::string& command) const {
    restore(start);
    const auto before = box.dump();
    restore(start);
    EXPECT_EQ(with_fault("none", 0, command).code, 0);
    const auto after = box.dump();
    std::set<std::string> messages;
    for (int at = 1;; ++at) {
      restore(start);
      const auto result = with_fault(fault, at, command);
      EXPECT_THAT(box.dump(), AnyOf(before, after)) << at;
      EXPECT_EQ(box.run({"cache", "check"}).code, 0) << at;
      if (result.code == 0) return messages;
      messages.insert(result.out);
    }
  }

  Path cache_of_one_night() const {
    box.ok({"import", box / "nights/0"});
    box.ok({"cache", "backup", box / "start.sqlite"});
    return box / "start.sqlite";
  }

  /// Root may write anywhere, so it asks as nobody.
  Result unprivileged(const std::string& command) const {
    fs::copy_file(program("overrun"), box / "overrun", fs::copy_options::skip_existing);
    return box.shell(
        (geteuid() == 0 ? "setpriv --reuid 65534 ./overrun --cache " : "./overrun --cache ") +
        command);
  }

  Sandbox box;
  const Path format_1 = Path(CACHE_FORMATS) / "1.sqlite";
};

TEST_F(Survival, AKillAtAnyWriteOfAnImport) {
  EXPECT_THAT(strike_everywhere("kill", cache_of_one_night(), "import nights/1"), Not(IsEmpty()));
}

TEST_F(Survival, AKillAtAnyWriteOfAMigration) {
  EXPECT_THAT(strike_everywhere("kill", format_1, "runs"), Not(IsEmpty()));
}

TEST_F(Survival, AFullDiskAtAnyWrite) {
  EXPECT_THAT(strike_everywhere("full", cache_of_one_night(), "import nights/1"),
              AllOf(Not(IsEmpty()), Each(HasSubstr("the disk is full"))));
}

TEST_F(Survival, ReadOnlyPlacesAreNamedAndAnOldCacheThereStillOpens) {
  fs::permissions(box / "", fs::perms::all);
  fs::copy_file(format_1, box.cache());
  fs::permissions(box.cache(), static_cast<fs::perms>(0444));
  EXPECT_THAT(unprivileged("cache.sqlite runs").out, HasSubstr("timeout"));
  EXPECT_THAT(unprivileged("cache.sqlite import nights").out, HasSubstr("read-only"));
  EXPECT_EQ(read(box.cache()), read(format_1));
  fs::create_directory(box / "locked");
  fs::permissions(box / "locked", static_cast<fs::perms>(0555));
  EXPECT_THAT(unprivileged("locked/cache.sqlite import nights").out, HasSubstr("read-only"));
}

TEST_F(Survival, AReadOnlyCacheOfAnOlderParserIsReadAgainInACopy) {
  fs::permissions(box / "", fs::perms::all);
  fs::copy_file(Path(CACHE_FORMATS) / "3.sqlite", box.cache());
  Database(box.cache()).script("UPDATE output SET parser = 0; DELETE FROM case_result");
  fs::permissions(box.cache(), static_cast<fs::perms>(0444));
  const auto bytes = read(box.cache());
  EXPECT_THAT(unprivileged("cache.sqlite cases").out, HasSubstr("Suite.second"));
  EXPECT_EQ(read(box.cache()), bytes);
}

TEST_F(Survival, DamageIsReportedAndNotOverwritten) {
  box.ok({"import", box / "nights"});
  auto bytes = read(box.cache());
  std::fill(bytes.begin() + 4096, bytes.end(), 'x');
  box.write(box.cache(), bytes);
  for (const auto& command : {Names{"runs"},
                              {"import", box / "nights"},
                              {"cache", "check"},
                              {"cache", "prune", "--before", "2030-01-01"}}) {
    EXPECT_THAT(box.run(command).err, HasSubstr("damaged"));
    EXPECT_TRUE(read(box.cache()) == bytes);
  }
}

TEST_F(Survival, ACheckFindsWhatSqliteCannot) {
  box.ok({"import", box / "nights"});
  Database(box.cache())
      .script(
          "UPDATE output SET data = x'00' WHERE rowid = 1; DELETE FROM submission WHERE id = 2");
  EXPECT_THAT(box.run({"cache", "check"}).err,
              AllOf(HasSubstr("1 damaged output"), HasSubstr("without a submission")));
}

TEST_F(Survival, OnNfsThereIsNoWal) {
  box.ok({"import", box / "nights"});
  EXPECT_THAT(with_fault("nfs", 0, "cache info").out, HasSubstr(" delete "));
  EXPECT_THAT(with_fault("none", 0, "cache info").out, HasSubstr(" wal "));
}

TEST_F(Survival, ProgramsThatStartAtOnceMigrateOnceAndAllWrite) {
  fs::copy_file(format_1, box.cache());
  std::vector<std::future<Result>> imports;
  for (int i = 0; i < 6; ++i)
    imports.push_back(std::async(std::launch::async, [this, i] {
      return box.run({"import", box / fmt::format("nights/{}", i)});
    }));
  for (auto& import : imports) EXPECT_THAT(import.get().err, HasSubstr("Read "));
  EXPECT_EQ(Database(box / "cache.sqlite.format1.bak").value<int>("PRAGMA user_version"), 1);
  EXPECT_EQ(box.run({"cache", "check"}).code, 0);
}

TEST_F(Survival, PruningKeepsTimesAndABackupReplacesNothing) {
  box.ok({"import", box / "nights"});
  const auto outputs = [&] { return box.json({"cache"}).at(0)["outputs"].integer(); };
  const auto all = outputs();
  const auto answers = box.dump() + box.ok({"advise"});
  box.ok({"cache", "prune", "--before", "2020-03-03"});
  EXPECT_THAT(*outputs(), AllOf(Gt(0), Lt(*all)));
  EXPECT_EQ(box.dump() + box.ok({"advise"}), answers);
  box.ok({"import", box / "nights"});
  EXPECT_EQ(outputs(), all);
  EXPECT_THAT(box.run({"cache", "backup", box.cache()}).err, HasSubstr("exists"));
  EXPECT_EQ(box.run({"cache", "prune"}).code, 2);
}

TEST_F(Survival, AnotherUsersCacheIsReadWithoutLeavingFiles) {
  box.ok({"import", box / "nights"});
  fs::create_directory(box / "their ?#%");
  fs::copy_file(box.cache(), box / "their ?#%/c");
  fs::permissions(box / "", fs::perms::all);
  fs::permissions(box / "their ?#%/c", static_cast<fs::perms>(0444));
  for (const int folder : {0555, 0777}) {
    fs::permissions(box / "their ?#%", static_cast<fs::perms>(folder));
    EXPECT_THAT(unprivileged("'their ?#%/c' runs").out, HasSubstr("timeout"));
    EXPECT_THAT(unprivileged("'their ?#%/c' import nights").out, HasSubstr("read-only"));
    EXPECT_EQ(box.shell("ls their*").out, "c\n");
  }
  EXPECT_THAT(unprivileged("'their ?#%/c' patch --style filter --output saved").out,
              HasSubstr("the patch is written, but"));
  box.write("their ?#%/c-wal", "");
  fs::permissions(box / "their ?#%", static_cast<fs::perms>(0555));
  EXPECT_THAT(unprivileged("'their ?#%/c' runs").out, HasSubstr("have its owner open it"));
}

TEST_F(Survival, ImportingTheFolderOfTheCacheKeepsItsLocks) {
  box.ok({"import", box / "nights/0"});
  Workspace workspace({box.cache()});
  workspace.import({box / ""}, {}, {});
  // A last user removes these as it leaves, and only our locks say that it is not the last.
  EXPECT_EQ(with_fault("none", 0, "cache info").code, 0);
  EXPECT_TRUE(fs::exists(box / "cache.sqlite-shm"));
  EXPECT_THAT(workspace.import({box.cache()}, {}, {}).failures,
              ElementsAre(HasSubstr("the cache itself")));
  EXPECT_EQ(with_fault("none", 0, "cache info").code, 0);
  EXPECT_TRUE(fs::exists(box / "cache.sqlite-shm"));
}

class SurvivalOfACheckout : public Survival {
 protected:
  SurvivalOfACheckout() {
    box.ok({"import", box / "nights"});
    box.write("old/CMakeLists.txt", "add_subdirectory(tests)\n");
    EXPECT_EQ(apply("none", 0).code, 0);
    box.shell("mv tree new");
  }

  /// It makes a folder and two files, and edits a third. Reading to the end waits for children too.
  Result apply(const char* fault, int at) const {
    box.shell("rm -rf tree; cp -r old tree");
    return with_fault(fault, at, "patch --source tree --apply 2>&1 | grep -c Edited");
  }
  bool equals(const std::string& other) const {
    return box.shell("diff -r tree " + other).code == 0;
  }
};

TEST_F(SurvivalOfACheckout, AKillOrAFullDiskAtAnyStepLeavesItAllOldOrAllNew) {
  for (const auto* fault : {"kill", "full"}) {
    int undone = 0;
    for (int at = 1; at < 100 && apply(fault, at).code != 0; ++at) {
      undone += static_cast<int>(equals("old"));
      EXPECT_TRUE(equals("old") || equals("new")) << fault << at;
    }
    EXPECT_GE(undone, 7) << fault;  // four stand-ins and three renames
    EXPECT_TRUE(equals("new"));
  }
}

TEST_F(SurvivalOfACheckout, AfterAPowerCutTheSameCommandFinishes) {
  int torn = 0;
  for (int at = 1; at < 100 && apply("power", at).code != 0; ++at) {
    torn += static_cast<int>(box.shell("ls tree/*/*.cmake tree/*.new.tmp").code == 0);
    box.ok({"patch", "--source", box / "tree", "--apply"});
    EXPECT_TRUE(equals("new -x '*.tmp'")) << at;
  }
  EXPECT_GT(torn, 0);
}

}  // namespace
}  // namespace overrun::test
