#include "kernels/common.hpp"

// Distance-2 colouring by speculation: every vertex takes its first free colour at once, and of two
// that clash, one tries again.

namespace overrun::runner::kernels::graph_color_d2 {
namespace {

constexpr int no_colour = -1;

template <typename Offset>
struct Colouring {
  struct Choose {};
  struct Resolve {};

  /// Visits the other vertices at most two steps away, some more than once, until told to stop.
  template <typename Visit>
  KOKKOS_FORCEINLINE_FUNCTION bool any_near(int vertex, Visit visit) const {
    for (auto i = graph.starts(vertex); i < graph.starts(vertex + 1); ++i) {
      const int middle = graph.columns(i);
      if (middle != vertex && visit(middle)) return true;
      for (auto k = graph.starts(middle); k < graph.starts(middle + 1); ++k) {
        if (graph.columns(k) != vertex && visit(graph.columns(k))) return true;
      }
    }
    return false;
  }

  /// By index, the losers would form chains as long as the graph.
  KOKKOS_FORCEINLINE_FUNCTION static unsigned priority(int vertex) {
    return static_cast<unsigned>(vertex) * 2654435761U;
  }

  KOKKOS_FUNCTION void operator()(Choose, int i) const {
    const int vertex = pending(i);
    for (int base = 0;; base += 64) {
      std::uint64_t taken = 0;
      const bool full = any_near(vertex, [&](int other) {
        const auto bit = static_cast<unsigned>(colours(other) - base);
        if (bit < 64) taken |= std::uint64_t{1} << bit;
        return ~taken == 0;
      });
      if (full) continue;
      int bit = 0;
      while ((taken >> bit & 1) != 0) ++bit;
      colours(vertex) = base + bit;
      return;
    }
  }

  KOKKOS_FUNCTION void operator()(Resolve, int i) const {
    const int vertex = pending(i);
    const int own = colours(vertex);
    if (!any_near(vertex, [&](int other) {
          return colours(other) == own && priority(other) > priority(vertex);
        }))
      return;
    colours(vertex) = no_colour;
    losers(Kokkos::atomic_fetch_add(&loser_count(0), 1)) = vertex;
  }

  void run(const Array<int>& everyone) {
    Kokkos::deep_copy(colours, no_colour);
    Kokkos::deep_copy(pending, everyone);
    for (int count = graph.rows(); count > 0; std::swap(pending, losers)) {
      Kokkos::deep_copy(loser_count, 0);
      Kokkos::parallel_for("graph_color_d2: choose", Kokkos::RangePolicy<Space, Choose>(0, count),
                           *this);
      Kokkos::parallel_for("graph_color_d2: resolve", Kokkos::RangePolicy<Space, Resolve>(0, count),
                           *this);
      count = to_host(loser_count)(0);
    }
  }

  DeviceMatrix<Offset> graph;
  Array<int> colours;
  Array<int> pending;
  Array<int> losers;
  Array<int> loser_count;
};

/// A colouring is valid if each vertex and its neighbours all differ.
std::string check(const Matrix& graph, const int* colours) {
  std::vector<int> seen_by(static_cast<std::size_t>(graph.rows()), -1);
  for (int vertex = 0; vertex < graph.rows(); ++vertex) {
    const auto is_new = [&](int other) {
      return colours[other] >= 0 && colours[other] < graph.rows() &&
             std::exchange(seen_by[static_cast<std::size_t>(colours[other])], vertex) != vertex;
    };
    bool valid = is_new(vertex);
    for (auto k = graph.begin(vertex); k < graph.end(vertex); ++k)
      valid = valid && (graph.columns[k] == vertex || is_new(graph.columns[k]));
    if (!valid)
      return "the neighbours of vertex " + std::to_string(vertex) +
             " do not all have their own colour";
  }
  return "";
}

Variants make(Request& request) {
  const auto graph = shared(symmetric_pattern(make_matrix(request.options, {"band", 50'000, 200})));
  std::vector<int> vertices;
  while (static_cast<int>(vertices.size()) < graph->rows())
    vertices.push_back(static_cast<int>(vertices.size()));
  const auto everyone = to_device<int>("everyone", vertices);
  return for_each_offset(request, graph->entries(), [&](auto offset, Variants& variants) {
    using Offset = decltype(offset);
    Colouring<Offset> colouring{
        DeviceMatrix<Offset>(*graph), new_array<int>("colours", vertices.size()),
        new_array<int>("pending", vertices.size()), new_array<int>("losers", vertices.size()),
        new_array<int>("loser_count", 1)};
    auto& variant = variants.emplace_back();
    variant.reset = [colours = colouring.colours] { Kokkos::deep_copy(colours, 0); };
    variant.run = [colouring, everyone]() mutable { colouring.run(everyone); };
    variant.check = [graph, colours = colouring.colours] {
      return check(*graph, to_host(colours).data());
    };
  });
}

const Registration registration("graph_color_d2", make);

}  // namespace
}  // namespace overrun::runner::kernels::graph_color_d2
