// Made-up names of builds and cases, in the spellings that projects use.
#include "frameworks/case_vocabulary.hpp"
#include "frameworks/frameworks.hpp"
#include "model/facets.hpp"

#include <gmock/gmock.h>

namespace overrun::test {
namespace {

using namespace testing;

TEST(BuildSpellings, GiveCompilerCudaModeAndBackend) {
  const std::map<std::string, Names> facets_by_name{
      {"deb12-cuda-12.6.3-gcc-13.2.0-openmpi-5.0.2_release",
       {"gcc-13.2.0", "12.6.3", "opt", "cuda"}},
      {"deb12-clang-18.1.8_release-debug_shared", {"clang-18.1.8", "", "release-debug", ""}},
      {"PR_AMPERE80_CUDA1210_CUDA_REL", {"", "12.1.0", "opt", "cuda"}},
      {"NIGHT_GNU1130_OPENMP_REL", {"gnu-11.3.0", "", "opt", "openmp"}},
      {"NIGHT_ONEAPI202420_OPENMP", {"oneapi-2024.2.0", "", "", "openmp"}},
      {"Debug-GCC/12.1.0-Cuda/12.3.2-C++20", {"gcc-12.1.0", "12.3.2", "debug", "cuda"}},
      {"CUDA-12.8-NVCC", {"nvcc", "12.8", "", "cuda"}},
      {"ci/nvhpc247/cuda125/debug", {"nvhpc-24.7", "12.5", "debug", "cuda"}},
      {"ci/clang/rocm620/debug", {"clang", "", "debug", "hip"}},
      {"ci/gcc14/noomp/debug", {"gcc-14", "", "debug", ""}},
      {"gcc_12_2_1_openmp", {"gcc-12.2.1", "", "", "openmp"}},
      {"clang_17_0_2_openmp_off", {"clang-17.0.2", "", "", ""}},
      {"LLVM19-CUDA-Long", {"llvm-19", "unknown", "", "cuda"}},
      {"INTEL-DATA-CENTER-MAX-1550", {"", "", "", ""}}};
  for (const auto& [name, expected] : facets_by_name) {
    const auto facets = facets_from_name(name);
    EXPECT_THAT((Names{facet(facets, "compiler"), facet(facets, "cuda"), facet(facets, "mode"),
                       facet(facets, "backend")}),
                ElementsAreArray(expected))
        << name;
  }
}

TEST(CaseSpellings, GiveFamilyScalarOrdinalAndOffset) {
  const std::map<std::string, Names> parts_by_name{
      {"host.blur_float", {"host.blur", "float", "", ""}},
      {"host.count_int16_t", {"host.count", "int16_t", "", ""}},
      {"host.norm3_complex_double", {"host.norm3", "complex_double", "", ""}},
      {"host.blend_float_int", {"host.blend", "float,int", "", ""}},
      {"host.fold_l_t_dcomplex_double", {"host.fold_l_t", "dcomplex,double", "", ""}},
      {"host.walk_float_int64_t_int_TestExecSpace", {"host.walk", "float", "int64_t", "int"}},
      {"Tide/std::complex<float>.Rises2", {"Tide.Rises2", "std::complex<float>", "", ""}},
      {"Tide/<double, long>.Falls", {"Tide.Falls", "double", "long", ""}},
      {"Tide.Turns", {"Tide.Turns", "", "", ""}}};
  for (const auto& [name, expected] : parts_by_name) {
    const auto parts = split_case_name(name);
    EXPECT_THAT((Names{parts.family, parts.scalar, parts.ordinal, parts.offset}),
                ElementsAreArray(expected))
        << name;
  }
}

TEST(CaseSpellings, GiveTheirFamilyAmongTheOtherCasesOfAProgram) {
  const std::map<std::string, std::set<TypedName>> cases_by_family{
      {"host.blur_nt", {{"host.blur_nt_half_half"}, {"host.blur_nt_bhalf_bhalf"}}},
      {"host.pack", {{"host.pack_dcomplex2"}, {"host.pack_double4"}}},
      {"host.swap", {{"host.swap_complexdouble"}, {"host.swap_bool"}}},
      {"Grid_fill_UnitTest",
       {{"Grid_std_complex0float0_int_longlong_Tpetra_KokkosCompat_KokkosSerialWrapperNode_fill_"
         "UnitTest"},
        {"Grid_double_int_longlong_Tpetra_KokkosCompat_KokkosSerialWrapperNode_fill_UnitTest"}}},
      {"Tide.Rises", {{"Tide/<std::complex<gko::half>, int>.Rises"}, {"Tide/<float, long>.Rises"}}},
      {"Tally.Adds", {{"Tally/unsigned long.Adds"}, {"Tally/int.Adds"}}},
      {"Wave.Breaks",
       {{"Wave/0.Breaks", "std::pair<float, Kokkos::LayoutLeft>"},
        {"Wave/1.Breaks", "std::pair<double, Kokkos::LayoutRight>"}}},
      {"Tide/ByMoon.Falls", {{"Tide/ByMoon.Falls"}}}};
  for (const auto& [family, cases] : cases_by_family) {
    const CaseVocabulary vocabulary(Framework::none, cases, {});
    for (const auto& typed : cases)
      EXPECT_EQ(vocabulary.split(typed.name, typed.type).family, family) << typed.name;
  }
}

}  // namespace
}  // namespace overrun::test
