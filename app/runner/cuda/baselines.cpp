#include <cuda_runtime_api.h>
#include <cusparse.h>
#include <stdexcept>
#include "cuda/toolkit.hpp"

// cuSPARSE's algorithms, with int offsets. Analysis and allocation are outside the timed part.
namespace overrun::runner::cuda {
namespace {

constexpr auto plain = CUSPARSE_OPERATION_NON_TRANSPOSE;
constexpr auto real = CUDA_R_64F;
constexpr double one = 1;
constexpr double zero = 0;

void must(cusparseStatus_t status) {
  if (status != CUSPARSE_STATUS_SUCCESS)
    throw std::runtime_error(std::string("cuSPARSE: ") + cusparseGetErrorString(status));
}

/// Owns what one algorithm needs, and releases it in reverse order.
class Resources {
 public:
  Resources() {
    must(cusparseCreate(&handle));
    own(handle, cusparseDestroy);
  }
  ~Resources() {
    while (!owned_.empty()) owned_.pop_back();
  }
  Resources(const Resources&) = delete;
  Resources& operator=(const Resources&) = delete;

  template <typename T, typename Release>
  T own(T resource, Release release) {
    owned_.emplace_back(resource, [release](T held) { release(held); });
    return resource;
  }

  cusparseSpMatDescr_t matrix(const MatrixView& view) {
    cusparseSpMatDescr_t result{};
    must(cusparseCreateCsr(&result, view.rows, view.rows, static_cast<std::int64_t>(view.entries),
                           view.starts, view.columns, view.values, CUSPARSE_INDEX_32I,
                           CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, real));
    owned_.push_back(view.owner);
    return own(result, cusparseDestroySpMat);
  }

  cusparseDnVecDescr_t vector(int size, double* values) {
    cusparseDnVecDescr_t result{};
    must(cusparseCreateDnVec(&result, size, values, real));
    return own(result, cusparseDestroyDnVec);
  }

  void* buffer(std::size_t bytes) {
    void* memory = nullptr;
    if (cudaMalloc(&memory, bytes + 1) == cudaSuccess) return own(memory, cudaFree);
    cudaGetLastError();  // or Kokkos would report it as its own
    throw std::runtime_error("cuSPARSE needs a buffer of " + std::to_string(bytes >> 20) +
                             " MiB, which does not fit");
  }

  cusparseHandle_t handle{};

 private:
  std::vector<std::shared_ptr<const void>> owned_;
};

/// `prepare` returns the work to time. An algorithm that refuses the matrix is listed as such.
template <typename Prepare>
void add(Variants& variants, Variant variant, const std::string& name, Prepare prepare) {
  variant.name = "cuSPARSE " + name;
  variant.is_baseline = true;
  try {
    const auto resources = std::make_shared<Resources>();
    variant.run = [resources, work = prepare(*resources)]() mutable { work(); };
  } catch (const std::runtime_error& error) {
    variant.obstacle = error.what();
  }
  variants.push_back(std::move(variant));
}

/// Each step takes a buffer's size and address. With no address, it only says which size it needs.
std::function<void()> prepare_spgemm(Resources& with, const MatrixView& a, const MatrixView& c,
                                     cusparseSpGEMMAlg_t algorithm) {
  struct Buffer {
    std::size_t bytes = 0;
    void* memory = nullptr;
  };
  const auto buffers = std::make_shared<std::vector<Buffer>>(3);
  auto* left = with.matrix(a);
  auto work = [&with, left, c, algorithm, buffers] {
    cusparseSpMatDescr_t product{};
    must(cusparseCreateCsr(&product, c.rows, c.rows, 0, c.starts, nullptr, nullptr,
                           CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, real));
    const std::shared_ptr<void> product_owner(product, cusparseDestroySpMat);
    cusparseSpGEMMDescr_t plan{};
    must(cusparseSpGEMM_createDescr(&plan));
    const std::shared_ptr<void> plan_owner(plan, cusparseSpGEMM_destroyDescr);
    const auto call = [&](auto function, auto... rest) {
      must(function(with.handle, plain, plain, &one, left, left, &zero, product, real, algorithm,
                    plan, rest...));
    };
    const auto sized = [&](Buffer& buffer, std::size_t bytes) {
      if (buffer.memory == nullptr || bytes > buffer.bytes) buffer = {bytes, with.buffer(bytes)};
      return buffer.memory;
    };
    std::size_t bytes = 0;
    call(cusparseSpGEMM_workEstimation, &bytes, nullptr);
    call(cusparseSpGEMM_workEstimation, &bytes, sized((*buffers)[0], bytes));
    std::size_t compute_bytes = 0;
    if (algorithm == CUSPARSE_SPGEMM_ALG1) {
      call(cusparseSpGEMM_compute, &compute_bytes, nullptr);
    } else {
      constexpr float chunk_share = 0.2F;
      call(cusparseSpGEMM_estimateMemory, chunk_share, &bytes, nullptr, nullptr);
      call(cusparseSpGEMM_estimateMemory, chunk_share, &bytes, sized((*buffers)[1], bytes),
           &compute_bytes);
    }
    call(cusparseSpGEMM_compute, &compute_bytes, sized((*buffers)[2], compute_bytes));
    std::int64_t rows = 0;
    std::int64_t entries = 0;
    must(cusparseSpMatGetSize(product, &rows, &rows, &entries));
    if (static_cast<std::size_t>(entries) != c.entries)
      throw std::runtime_error("cuSPARSE's product has another number of entries");
    must(cusparseCsrSetPointers(product, c.starts, c.columns, c.values));
    call(cusparseSpGEMM_copy);
  };
  work();
  return work;
}

}  // namespace

void add_spmv(Variants& variants, const Variant& ours, const MatrixView& a, double* x, double* y) {
  for (const auto algorithm : {CUSPARSE_SPMV_CSR_ALG1, CUSPARSE_SPMV_CSR_ALG2}) {
    add(variants, ours, algorithm == CUSPARSE_SPMV_CSR_ALG1 ? "CSR_ALG1" : "CSR_ALG2",
        [&](Resources& with) {
          const auto call = [handle = with.handle, matrix = with.matrix(a),
                             in = with.vector(a.rows, x), out = with.vector(a.rows, y),
                             algorithm](auto function, auto last) {
            must(function(handle, plain, &one, matrix, in, &zero, out, real, algorithm, last));
          };
          std::size_t bytes = 0;
          call(cusparseSpMV_bufferSize, &bytes);
          void* buffer = with.buffer(bytes);
#if CUSPARSE_VERSION >= 12300
          call(cusparseSpMV_preprocess, buffer);
#endif
          return [call, buffer] { call(cusparseSpMV, buffer); };
        });
  }
}

void add_spgemm(Variants& variants, const Variant& ours, const MatrixView& a, const MatrixView& c) {
  int number = 0;
  for (const auto algorithm : {CUSPARSE_SPGEMM_ALG1, CUSPARSE_SPGEMM_ALG2, CUSPARSE_SPGEMM_ALG3})
    add(variants, ours, "ALG" + std::to_string(++number),
        [&](Resources& with) { return prepare_spgemm(with, a, c, algorithm); });
}

void add_trsv(Variants& variants, const Variant& ours, const MatrixView& lower, double* b,
              double* x) {
  add(variants, ours, "SpSV", [&](Resources& with) {
    auto* matrix = with.matrix(lower);
    auto fill = CUSPARSE_FILL_MODE_LOWER;
    must(cusparseSpMatSetAttribute(matrix, CUSPARSE_SPMAT_FILL_MODE, &fill, sizeof fill));
    cusparseSpSVDescr_t plan{};
    must(cusparseSpSV_createDescr(&plan));
    with.own(plan, cusparseSpSV_destroyDescr);
    const auto call = [handle = with.handle, matrix, in = with.vector(lower.rows, b),
                       out = with.vector(lower.rows, x), plan](auto function, auto... last) {
      must(function(handle, plain, &one, matrix, in, out, real, CUSPARSE_SPSV_ALG_DEFAULT, plan,
                    last...));
    };
    std::size_t bytes = 0;
    call(cusparseSpSV_bufferSize, &bytes);
    call(cusparseSpSV_analysis, with.buffer(bytes));
    return [call] { call(cusparseSpSV_solve); };
  });
}

}  // namespace overrun::runner::cuda
