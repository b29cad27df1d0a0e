// The histories of data/today, each against what its README says is right.
#include "support/harness.hpp"

#include "base/error.hpp"

#include <gmock/gmock.h>

namespace overrun::test {
namespace {

using namespace testing;

class Today : public Test {
 protected:
  void SetUp() override { SKIP_WITHOUT_SHARED_DATA(); }

  void import_history(const std::string& name) const {
    const auto folder = shared_data("today") / name;
    const Path index = folder.string() + ".tsv";
    if (!std::filesystem::exists(index)) {
      box.ok({"import", folder});
      return;
    }
    for (const auto& row : read_tsv(index)) {
      box.ok({"import", folder / row.at("file"), "--build", row.at("build"), "--site",
              row.at("site"), "--date", row.at("date")});
    }
  }

  /// There must be just one.
  Json advice_on(const std::string& name) {
    import_history(name);
    rows_.emplace(box.json({"advise"}));
    EXPECT_THAT(*rows_, SizeIs(1));
    return rows_->at(0);
  }

  static Json alternative(const Json& advice, const std::string& field, const std::string& value) {
    for (const auto& other : advice["alternatives"].items()) {
      if (other[field].text() == value) return other;
    }
    throw Error("no alternative has the {} {}", field, value);
  }

  void copy_trilinos() const {
    std::filesystem::copy(shared_data("today/trilinos-checkout"), box / "src",
                          std::filesystem::copy_options::recursive);
    box.shell("chmod -R u+w src");
  }

  Result patch(Names options = {}) const {
    options.insert(options.end(), {"patch", "--source", box / "src"});
    return box.run(options);
  }

  /// The section that holds the first `_EXTRA_ARGS` of the sparse test, after `--apply`.
  std::string section_patched(Names options = {}) const {
    options.emplace_back("--apply");
    EXPECT_EQ(patch(options).code, 0);
    const auto text = read(box / "src/packages/framework/ini-files/config-specs.ini");
    const auto at = text.find("opt-set-cmake-var KokkosKernels_sparse_cuda_MPI_1_EXTRA_ARGS");
    if (at == std::string::npos) return "";
    const auto begin = text.rfind("\n[", at) + 2;
    return text.substr(begin, text.find(']', begin) - begin);
  }

  const std::string debug_section =
      "rhel_cuda-12-gcc-openmpi_debug_static_Ampere80_no-asan_complex_no-fpic_mpi_pt_no-rdc_no-uvm_"
      "deprecated-on_all";
  const std::string image = "ubi8-cuda-12.4.1-gcc-12.3.0-openmpi-4.1.6";
  Sandbox box;

 private:
  std::optional<JsonRows> rows_;
};

TEST_F(Today, AnUnknownSectionIsAskedForOnce) {
  import_history("trilinos-nightly");
  copy_trilinos();
  const auto asked = patch();
  EXPECT_EQ(asked.code, 1);
  EXPECT_THAT(asked.err, AllOf(HasSubstr(debug_section), Not(HasSubstr("rhel_clang"))));
  EXPECT_EQ(patch({"--ini-section", "nowhere"}).code, 1);
  EXPECT_EQ(patch({"--ini-section", debug_section}).code, 0);
  EXPECT_EQ(section_patched(), debug_section);
}

TEST_F(Today, AWorkflowGivesTheSection) {
  import_history("trilinos-nightly");
  copy_trilinos();
  const auto job = [&](const std::string& name, const std::string& section) {
    return fmt::format(R"(  {0}:
    with:
      image: example.org/containers/{1}:20260903
      genconfig-string: "{2}"
      dashboard-build-name: ${{AT2_IMAGE}}_{0}${{{{ inputs.suffix }}}}
)",
                       name, image, section);
  };
  const auto release_section =
      replace_all(replace_all(debug_section, "debug", "release"), "_all", "_no-package-enables");
  box.write("src/.github/workflows/nightly.yml",
            "jobs:\n" + job("release_static", release_section) +
                job("release_static_bounds-check", debug_section));
  EXPECT_EQ(section_patched(), debug_section);
}

TEST_F(Today, AnUploadedFileGivesTheSection) {
  import_history("trilinos-nightly");
  copy_trilinos();
  box.write("section", debug_section + "\n");
  box.ok(
      {"import",
       box.write(
           "Upload.xml",
           fmt::format(
               R"(<Site BuildName="{}_release_static_bounds-check" BuildStamp="20261224-0100-Nightly" Name="ci">
<Upload><File filename="/b/genconfig_build_name.txt"><Content encoding="base64">{}</Content></File></Upload></Site>)",
               image, box.shell("base64 -w0 section").out))});
  EXPECT_EQ(section_patched(), debug_section);
}

TEST_F(Today, SevenPullRequestsGetOnePieceOfAdvice) {
  const auto advice = advice_on("trilinos-pull-requests");
  EXPECT_EQ(advice["build"].text(), image + "_release_static");
  EXPECT_THAT(advice["reason"].text(), HasSubstr("7 of 7"));
}

TEST_F(Today, ExtraArgsReachAKokkosTestAndASplitNeedsNone) {
  import_history("trilinos-kokkos-test");
  copy_trilinos();
  EXPECT_THAT(patch({"--style", "ini"}).out,
              HasSubstr("+opt-set-cmake-var Kokkos_ContainersUnitTest_Cuda_EXTRA_ARGS"));
  EXPECT_THAT(patch().out, HasSubstr("+override_part("));
}

TEST_F(Today, TeuchosExcludesOneCase) {
  EXPECT_THAT(texts(advice_on("trilinos-teuchos")["disable"]),
              ElementsAre(EndsWith("_write_UnitTest")));
  copy_trilinos();
  EXPECT_THAT(patch().out, HasSubstr("--not-unit-test=BlockCrsMatrix_"));
}

TEST_F(Today, TwinsGoAndAnOptionIsOffered) {
  const auto advice = advice_on("kokkos-kernels-sparse");
  EXPECT_THAT(texts(advice["disable"]), AllOf(SizeIs(4), Each(HasSubstr("_int_int_"))));
  const auto option = alternative(advice, "option", "KokkosKernels_INST_OFFSET_INT");
  EXPECT_THAT(texts(option["families_lost"]), ElementsAre("serial.sparse_findRelOffset"));
  const auto types = box.json({"types", "--build", advice["build"].text()});
  const auto offset = types.where({{"kind", "offset"}, {"type", "int"}});
  EXPECT_NEAR(*advice["forecast_unchanged"]["seconds"].number() - *offset["seconds"].number(),
              *option["forecast"]["seconds"].number(), 1);
  EXPECT_FALSE(types.where({{"kind", "ordinal"}})["removable"].flag());
}

TEST_F(Today, HalvesAndSidesAreTypes) {
  EXPECT_THAT(texts(advice_on("kokkos-kernels-batched")["families_lost"]), IsEmpty());
  EXPECT_THAT(box.json({"types"}).column("type"), IsSupersetOf({"half", "bhalf", "left", "right"}));
}

TEST_F(Today, ManySlowCasesAreSplit) {
  EXPECT_EQ(advice_on("kokkos-kernels-needs-split")["action"].text(), "split");
}

TEST_F(Today, AnUnknownModeAndTruncationAreSaid) {
  const auto advice = advice_on("kokkos-gitlab");
  EXPECT_EQ(advice["action"].text(), "split");
  EXPECT_EQ(advice["missing_times"].text(), "truncated");
  EXPECT_THAT(advice["reason"].text(), HasSubstr("mode is unknown"));
}

TEST_F(Today, EachPrecisionKeepsATwin) {
  const auto advice = advice_on("ginkgo-typed-pairs");
  EXPECT_TRUE(advice["unverified"].flag());
  EXPECT_EQ(advice["missing_times"].text(), "dropped");
  EXPECT_THAT(texts(alternative(advice, "action", "disable")["disable"]),
              AllOf(Not(IsEmpty()), Each(HasSubstr(", int>"))));
}

TEST_F(Today, AnotherExecutionPolicyIsNoTwin) {
  EXPECT_THAT(texts(advice_on("raja-forall")["families_lost"]), IsEmpty());
  const auto cases = box.json({"cases"});
  const auto family_at = [&](int position) {
    return cases.where({{"case", fmt::format("*/{}.RangeSegmentForall", position)}})["family"]
        .text();
  };
  EXPECT_EQ(family_at(0), family_at(2));
  EXPECT_EQ(family_at(1), family_at(3));
  EXPECT_NE(family_at(0), family_at(1));
}

TEST_F(Today, ADiscoveredTestGoesForItsTwin) {
  const auto advice = advice_on("discovered-tests");
  EXPECT_THAT((Names{advice["test"].text(), advice["action"].text(), advice["twin_test"].text()}),
              ElementsAre("Spmv.Large<int>", "disable_test", "Spmv.Large<double>"));
}

TEST_F(Today, BoostTestIsAskedForCaseTimes) {
  const auto advice = advice_on("arborx-as-today");
  EXPECT_EQ(advice["action"].text(), "investigate");
  EXPECT_THAT(advice["reason"].text(), HasSubstr("BOOST_TEST_LOG_LEVEL=test_suite"));
}

TEST_F(Today, BoostTestsCasesCanGoOrBeSplit) {
  const auto advice = advice_on("arborx-with-case-times");
  EXPECT_THAT(texts(advice["disable"]), ElementsAre(StartsWith("dbscan_verifier_")));
  EXPECT_THAT(advice["shrink"]["case"].text(), StartsWith("dbscan_verifier_"));
  EXPECT_LT(alternative(advice, "action", "split")["forecast"]["high"].number(),
            advice["limit"].number());
}

TEST_F(Today, Catch2IsAskedForCaseTimesOrSharded) {
  const auto advice = advice_on("cccl-as-today");
  EXPECT_THAT(advice["reason"].text(), HasSubstr("--durations yes"));
  EXPECT_THAT(alternative(advice, "action", "split")["summary"].text(), HasSubstr("shards"));
}

}  // namespace
}  // namespace overrun::test
