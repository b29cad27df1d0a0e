#include "base/inflate.hpp"
#include <zlib.h>
#include <array>
#include <memory>
#include "base/error.hpp"

namespace overrun {
namespace {

/// Hands `take` the inflated stream, a piece at a time.
template <typename Take>
void inflate_pieces(std::string_view bytes, Take take) {
  z_stream stream{};
  constexpr int gzip_or_zlib = MAX_WBITS + 32;  // zlib's way to ask for either header
  if (inflateInit2(&stream, gzip_or_zlib) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_stream*)> release(&stream, inflateEnd);
  stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(bytes.data()));
  stream.avail_in = static_cast<uInt>(bytes.size());
  std::array<char, 1 << 16> piece;
  while (true) {
    stream.next_out = reinterpret_cast<Bytef*>(piece.data());
    stream.avail_out = piece.size();
    const int state = inflate(&stream, Z_NO_FLUSH);
    if (state != Z_OK && state != Z_STREAM_END)
      throw Error("holds compressed data that is damaged or cut off");
    take(std::string_view(piece.data(), piece.size() - stream.avail_out));
    if (state != Z_STREAM_END) continue;
    if (!is_gzip(bytes.substr(bytes.size() - stream.avail_in))) return;
    inflateReset(&stream);  // gzip files may be concatenated
  }
}

}  // namespace

bool is_gzip(std::string_view bytes) {
  return bytes.starts_with("\x1f\x8b");
}

std::string inflate_bytes(std::string_view bytes, std::size_t most_bytes) {
  // A large stream is only measured at first, and kept in a second pass if it fits.
  constexpr std::size_t kept_at_once = 32 * input_limits::mebibyte;
  std::string result;
  std::size_t size = 0;
  inflate_pieces(bytes, [&](std::string_view piece) {
    size += piece.size();
    if (size > most_bytes)
      throw PastLimit("inflates past the limit of {} MiB", most_bytes / input_limits::mebibyte);
    if (size <= kept_at_once) result += piece;
  });
  if (size == result.size()) return result;
  result.clear();
  result.reserve(size);
  inflate_pieces(bytes, [&](std::string_view piece) { result += piece; });
  return result;
}

std::string OutputInflater::inflate(std::string_view bytes) {
  auto output = inflate_bytes(bytes, input_limits::output_bytes);
  total_ += output.size();
  if (total_ > input_limits::file_bytes)
    throw PastLimit("passes the limit of {} MiB for all its outputs together",
                    input_limits::file_bytes / input_limits::mebibyte);
  return output;
}

}  // namespace overrun
