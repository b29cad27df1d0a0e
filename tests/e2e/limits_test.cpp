#include <gmock/gmock.h>
#include <sstream>
#include "matrix.hpp"
#include "sample/test_xml_writer.hpp"
#include "support/harness.hpp"
#include "support/server.hpp"
#include "support/small_project.hpp"

namespace overrun::test {
namespace {

using namespace testing;

std::string repeated(std::string_view text, std::size_t count) {
  std::string all;
  while (count-- > 0) all += text;
  return all;
}

class PastALimit : public Test {
 protected:
  /// The real program must refuse, and name the cause, within this memory and 20 s of CPU time.
  void expect_refusal(const std::string& command, const std::string& cause, int mebibytes = 200) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    mebibytes = 0;  // a sanitizer reserves terabytes
#endif
    const auto caps =
        mebibytes > 0 ? fmt::format("ulimit -t 20; ulimit -d {}; ", mebibytes * 1024) : "";
    const auto result = box.shell(
        fmt::format("{}'{}' --cache cache.sqlite {}", caps, program("overrun").string(), command));
    EXPECT_THAT(result.code, AnyOf(1, 2)) << shortened(command, 80);
    EXPECT_THAT(result.out, HasSubstr(cause)) << shortened(command, 80);
  }
  void expect_refusal_of(const std::string& file, const std::string& cause, int mebibytes = 200) {
    box.write("file", file);
    expect_refusal("import file", cause, mebibytes);
    EXPECT_FALSE(std::filesystem::exists(box.cache()));
  }

  static std::string bomb(std::size_t mebibytes) {
    return repeated(gzip(std::string(1 << 20, 'x')), mebibytes);
  }
  std::string base64(const std::string& bytes) const {
    box.write("bytes", bytes);
    return box.shell("base64 bytes").out;
  }
  static std::string test_xml(const std::string& output, std::size_t tests) {
    return "<Site><Testing>" +
           repeated(
               "<Test Status='passed'><Name>t</Name><Results><Measurement><Value encoding='base64' "
               "compression='gzip'>" +
                   output + "</Value></Measurement></Results></Test>",
               tests) +
           "</Testing></Site>";
  }

  Sandbox box;
};

TEST_F(PastALimit, OfFileSize) {
  box.shell("truncate -s 1025M results.xml; truncate -s 17M settings");
  expect_refusal("import results.xml", "limit of 1024 MiB");
  expect_refusal("--policy settings risks", "limit of 16 MiB");
  expect_refusal("issues import settings", "limit of 16 MiB");
}

TEST_F(PastALimit, OfInflatedSize) {
  expect_refusal_of(bomb(1025), "limit of 1024 MiB");
  expect_refusal("--policy file risks", "limit of 16 MiB");
  expect_refusal("issues import file", "limit of 16 MiB");
  expect_refusal_of(test_xml(base64(bomb(257)), 1), "limit of 256 MiB");
  const std::string empty_zlib_stream("\x78\x9c\x03\0\0\0\0\x01", 8);
  expect_refusal_of("<testsuite><testcase><system-out>" + base64(empty_zlib_stream + bomb(257)) +
                        "</system-out></testcase></testsuite>",
                    "limit of 256 MiB");
}

TEST_F(PastALimit, OfAllOutputsTogether) {
  expect_refusal_of(test_xml(base64(bomb(64)), 200), "outputs together", 1400);
}

TEST_F(PastALimit, OfAnArchive) {
  box.shell("truncate -s 1025M large.log; tar cf - large.log | gzip -1 > large.tgz");
  expect_refusal("import large.tgz", "limit of 1024 MiB");
  box.write("parts/1.log.gz", bomb(100));
  box.shell(
      "for i in 2 3 4 5 6 7 8 9 10 11; do cp parts/1.log.gz parts/$i.log.gz; done; tar cf "
      "parts.tar parts");
  expect_refusal("import parts.tar", "limit of 1024 MiB", 1400);
  box.shell("echo > 0.tar; for i in 1 2 3 4 5; do tar cf $i.tar $((i - 1)).tar; done");
  expect_refusal("import 5.tar", "limit of 4 levels");
  box.shell("touch empty; tar cf one.tar empty");
  constexpr std::size_t header_bytes = 512;
  expect_refusal_of(
      repeated(gzip(repeated(read(box / "one.tar").substr(0, header_bytes), 1000)), 201),
      "limit of 200000 files");
}

TEST_F(PastALimit, OfLabelsInALog) {
  std::string log;
  for (int i = 0; i <= 500; ++i)
    log += fmt::format("[s{0}] Test project /b\n[s{0}] 1/1 Test #1: t ...   Passed 1.00 sec\n", i);
  expect_refusal_of(log, "limit of 500 labels");
}

TEST_F(PastALimit, OfReplySize) {
  box.shell("head -c 1025M /dev/zero | gzip -1 > reply");
  Server server([reply = read(box / "reply")](const Request&) {
    return Reply{200, reply, {{"Content-Encoding", "gzip"}}};
  });
  expect_refusal("sync " + server.url() + "/job/a", "limit of 1024 MiB", 3300);
  EXPECT_THAT(server.take_requests(), SizeIs(1));
}

TEST_F(PastALimit, OfNesting) {
  constexpr std::size_t deep = 100'000;
  expect_refusal_of(repeated("<testsuite>", deep) + repeated("</testsuite>", deep), "200 levels");
  expect_refusal_of(R"({"builds":)" + repeated("[", deep) + repeated("]", deep) + "}",
                    "1024 levels");
  box.write("policy", "a = " + repeated("[\n", deep));
  expect_refusal("--policy policy risks", "nested");
}

TEST_F(PastALimit, OfNestingInACheckout) {
  for (const auto& night : small_project())
    box.ok({"import", box.write("Test.xml", write_test_xml(night))});
  const std::string ini = "packages/framework/ini-files/config-specs.ini";
  box.write("circle/" + ini, "[gnu-debug]\nuse gnu-debug\n");
  expect_refusal("patch --source circle", "uses itself");
  std::string doubling = "[gnu-debug]\n";
  for (int level = 0; level < 60; ++level)
    doubling += fmt::format("use L{0}\nuse L{0}\n[L{0}]\n", level);
  box.write("doubling/" + ini, doubling);
  expect_refusal("patch --source doubling", "limit of 1000000 lines");
  for (int level = 0; level < 210; ++level)
    box.write(fmt::format("chain/{}.cmake", level),
              fmt::format("include(${{CMAKE_CURRENT_LIST_DIR}}/{}.cmake)\n", level + 1));
  box.write("policy", "[[build]]\nmatch = '*'\ntweaks_file = '0.cmake'\n");
  expect_refusal("--policy policy patch --style atdm --source chain", "200 levels");
}

TEST_F(PastALimit, OfLinesAndNames) {
  const std::string name(8193, 'n');
  expect_refusal_of("<testsuite><testcase name='" + name + "'/></testsuite>", "limit of 8192");
  expect_refusal_of(
      R"({"projectname":"P","builds":[{"status":"Passed","testname":")" + name + "\"}]}",
      "limit of 8192");
  box.write("policy", repeated("a.", 100'000) + "a = 1\n");
  expect_refusal("--policy policy risks", "limit of 4096");
  // A log's lines have no limit of their own.
  expect_refusal_of(repeated("[ RUN      ] # Start ", 1'000'000), "holds no test results");
}

TEST_F(PastALimit, OfAnAddress) {
  Server server([](const Request&) { return Reply{404}; });
  const auto dashboard = server.url() + "/index.php?project=P";
  expect_refusal(fmt::format("sync '{}{}'", dashboard, std::string(70'000, 'P')), "limit of 65536");
  expect_refusal(fmt::format("sync '{}&filtercount=501'", dashboard), "limit of 500");
  expect_refusal(fmt::format("sync '{}' --from 2000-01-01 --to 2020-01-01", dashboard),
                 "3660 days");
  EXPECT_THAT(server.take_requests(), IsEmpty());
}

TEST_F(PastALimit, OfAMatrix) {
  for (const auto& [rest, cause] :
       {std::pair<std::string, std::string>{"200000001 200000001 9999999", "200 million"},
        {"200000000 200000000 1\n1 1 1", "1,000 rows"},
        {"9 9 2000000001", "2,000 million"},
        {std::string(70'000, '%'), "65,535"}}) {
    std::istringstream file("%%MatrixMarket matrix coordinate real general\n" + rest + "\n");
    EXPECT_THAT([&] { runner::read_matrix_market(file); },
                ThrowsMessage<std::runtime_error>(HasSubstr(cause)));
  }
}

}  // namespace
}  // namespace overrun::test
