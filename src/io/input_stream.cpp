#include "io/input_stream.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <limits>

#include "core/error.hpp"
#include "io/decimal_marks.hpp"
#include "io/encoding.hpp"
#include "io/text.hpp"

namespace kerma {
namespace {

constexpr std::size_t kPieceBytes = std::size_t{1} << 16;
// The deflate algorithm cannot shrink any data by more than this factor.
constexpr std::uint64_t kBestDeflateRatio = 1032;

bool is_blank(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

std::string missing_message(const char* what) {
  return fmt::format("the file is truncated: {} is missing", what);
}

std::string ambiguity_message(std::string_view word) {
  return fmt::format(
      "in {} the {} could be a decimal mark or a thousands separator; write decimal points throughout, and "
      "no separators",
      quoted_text(word), word.find(',') == std::string_view::npos ? "point" : "comma");
}

}  // namespace

// The open file and the state of its decompression and decoding.
struct InputStream::Source {
  std::unique_ptr<gzFile_s, int (*)(gzFile)> file = {nullptr, gzclose};
  z_stream zlib = {};
  std::unique_ptr<z_stream, int (*)(z_streamp)> inflating = {nullptr, inflateEnd};
  std::string compressed;
  bool ended = false;
  std::optional<TextDecoder> utf16;  // It is set only for a text file in UTF-16.
  std::uint64_t text_end = std::numeric_limits<std::uint64_t>::max();
  // The file's decimal marks are surveyed when the first number with a comma is met.
  std::optional<DecimalMarks> marks;

  // Returns the next piece of the file, with any gzip around the whole file undone. The piece is empty at the
  // end.
  std::string read_piece(const InputStream& stream) {
    std::string piece(kPieceBytes, '\0');
    piece.resize(gzfread(piece.data(), 1, piece.size(), file.get()));
    int status = Z_OK;
    gzerror(file.get(), &status);
    if (status == Z_BUF_ERROR) stream.fail("the gzip file is truncated");
    if (status != Z_OK) stream.fail(status == Z_ERRNO ? std::strerror(errno) : "the gzip file is damaged");
    return piece;
  }

  void feed(std::string bytes) {
    compressed = std::move(bytes);
    zlib.next_in = reinterpret_cast<Bytef*>(compressed.data());
    zlib.avail_in = static_cast<uInt>(compressed.size());
  }

  // Returns the next piece of the zlib stream that began at start_inflating(). The piece is empty at the end.
  std::string inflate_piece(const InputStream& stream) {
    std::string piece(kPieceBytes, '\0');
    zlib.next_out = reinterpret_cast<Bytef*>(piece.data());
    zlib.avail_out = kPieceBytes;
    while (!ended && zlib.avail_out > 0) {
      if (zlib.avail_in == 0) feed(read_piece(stream));
      const int status = inflate(&zlib, Z_NO_FLUSH);
      ended = status == Z_STREAM_END;
      if (status == Z_BUF_ERROR) stream.fail("the compressed data are truncated");
      if (!ended && status != Z_OK) stream.fail("the compressed data are damaged");
    }
    piece.resize(kPieceBytes - zlib.avail_out);
    return piece;
  }
};

InputStream::InputStream(std::filesystem::path path)
    : NamedInput(std::move(path)), source_(std::make_unique<Source>()) {
  std::error_code error;
  max_size_ = std::filesystem::file_size(NamedInput::path(), error);
  if (error) fail("cannot open: " + error.message());
  source_->file.reset(gzopen(NamedInput::path().c_str(), "rb"));
  if (!source_->file) fail(fmt::format("cannot open: {}", std::strerror(errno)));
  gzbuffer(source_->file.get(), kPieceBytes / 2);
  if (gzdirect(source_->file.get()) == 0) max_size_ *= kBestDeflateRatio;
}

InputStream::~InputStream() = default;

// Adds the next piece of the file to the buffer. Returns false at the end of the file.
bool InputStream::refill() {
  std::string piece = source_->inflating ? source_->inflate_piece(*this) : source_->read_piece(*this);
  const bool had_bytes = !piece.empty();
  if (source_->utf16) piece = had_bytes ? source_->utf16->decode(piece) : source_->utf16->finish();
  buffer_.erase(0, next_);
  next_ = 0;
  buffer_ += piece;
  // The last piece may hold only part of a UTF-16 character, and so decode to nothing. This method then calls
  // itself again, to get the NUL that stands for the broken character.
  return !piece.empty() || (had_bytes && refill());
}

std::string_view InputStream::peek(std::size_t bytes) {
  KERMA_ASSERT(bytes <= kWindow);
  while (buffer_.size() - next_ < bytes && refill()) continue;
  return std::string_view(buffer_).substr(next_, bytes);
}

std::string_view InputStream::take(std::size_t bytes) {
  const std::string_view taken = peek(bytes);
  next_ += taken.size();
  position_ += taken.size();
  return taken;
}

std::string InputStream::read(std::size_t bytes, const std::string& what) {
  require(bytes, what);
  std::string all;
  while (all.size() < bytes) {
    const std::string_view piece = take(std::min(bytes - all.size(), kWindow));
    if (piece.empty()) fail("the file is truncated within " + what);
    all += piece;
  }
  return all;
}

void InputStream::skip(std::uint64_t bytes, const std::string& what) {
  for (; bytes > 0; bytes -= std::min(bytes, kWindow)) read(std::min(bytes, kWindow), what);
}

void InputStream::require(std::uint64_t bytes, const std::string& what) const {
  if (bytes > max_size_ || position_ > max_size_ - bytes)
    fail(fmt::format("the file is truncated: it is too small to hold {}", what));
}

void InputStream::start_inflating() {
  constexpr int kZlibOrGzip = MAX_WBITS + 32;
  if (inflateInit2(&source_->zlib, kZlibOrGzip) != Z_OK) throw std::bad_alloc();
  source_->inflating.reset(&source_->zlib);
  source_->feed(buffer_.substr(next_));
  buffer_.resize(next_);
  max_size_ *= kBestDeflateRatio;
}

void InputStream::start_text() {
  if (const std::optional<Encoding> encoding = utf16_encoding_of(peek(2))) {
    buffer_ = source_->utf16.emplace(*encoding).decode(std::string_view(buffer_).substr(next_));
    next_ = 0;
  }
  if (peek(kByteOrderMark.size()) == kByteOrderMark) take(kByteOrderMark.size());
}

std::optional<std::string_view> InputStream::line() {
  std::size_t length = 0;
  const auto has = [&](std::size_t offset) { return next_ + offset < buffer_.size() || refill(); };
  line_ = line_ends_ + 1;
  for (; has(length) && buffer_[next_ + length] != '\n' && buffer_[next_ + length] != '\r'; ++length) {
    if (length + 2 >= kWindow) fail("the line is over a million characters long");
  }
  if (!has(0)) return std::nullopt;
  const bool is_crlf =
      has(length + 1) && buffer_[next_ + length] == '\r' && buffer_[next_ + length + 1] == '\n';
  ++line_ends_;
  return take(length + (is_crlf ? 2 : 1)).substr(0, length);
}

std::string_view InputStream::word() {
  const auto has = [&](std::size_t offset) { return next_ + offset < buffer_.size() || refill(); };
  for (std::size_t blanks = 0; has(0) && is_blank(buffer_[next_]); ++next_, ++position_) {
    const bool is_lone_cr = buffer_[next_] == '\r' && !(has(1) && buffer_[next_ + 1] == '\n');
    line_ends_ += buffer_[next_] == '\n' || is_lone_cr ? 1U : 0U;
    if (++blanks > kWindow) fail("there are over a million blanks in a row");
  }
  line_ = line_ends_ + 1;
  std::size_t length = 0;
  while (has(length) && !is_blank(buffer_[next_ + length])) {
    if (++length >= kWindow) fail("a word is over a million characters long");
  }
  return take(length);
}

void InputStream::end_text() { source_->text_end = position_; }

// Reads the file again from its start, leaving out comments, to learn what its commas and points mean. A file
// without commas never needs this second pass.
void InputStream::survey_decimal_marks() {
  const auto each_word = [&](const auto& visit) {
    InputStream again(NamedInput::path());
    again.start_text();
    while (again.position() + 2 < source_->text_end) {
      const std::string_view found = again.word();
      if (found.empty()) return;
      const std::size_t comment = found.find('#');
      // A header may write KEY=VALUE without blanks, so only the part after an equals sign is taken.
      const std::string_view text = found.substr(0, comment);
      visit(again, text.substr(text.find('=') + 1));
      if (comment != std::string_view::npos) again.line();
    }
  };
  DecimalMarks& marks = source_->marks.emplace();
  each_word([&](const InputStream&, std::string_view text) { marks.survey(text); });
  if (!marks.doubts_points()) return;
  // The file has decimal commas, which makes a number such as 1.024 ambiguous. Such a number may already have
  // been read with a decimal point, so the whole file is checked for one.
  each_word([&](const InputStream& at, std::string_view text) {
    if (marks.is_ambiguous(text)) at.fail(ambiguity_message(text));
  });
}

double InputStream::number(std::string_view word, const char* what) {
  std::optional<double> value = parse_number(word);
  if (!value && word.find(',') != std::string_view::npos && DecimalMarks().value_of(word)) {
    if (!source_->marks) survey_decimal_marks();
    const DecimalMarks marks = source_->marks.value_or(DecimalMarks());
    if (marks.is_ambiguous(word)) fail(ambiguity_message(word));
    value = marks.value_of(word);
  }
  if (value) return *value;
  fail(word.empty() ? missing_message(what) : fmt::format("expected {}, not {}", what, quoted_text(word)));
}

std::uint32_t InputStream::count(std::string_view word, std::uint32_t low, std::uint32_t high,
                                 const char* what) const {
  if (word.empty()) fail(missing_message(what));
  const std::optional<std::uint64_t> value = parse_count(word);
  if (!value || *value < low || *value > high)
    fail(fmt::format("expected {} from {} to {}, not {}", what, low, high, quoted_text(word)));
  return static_cast<std::uint32_t>(*value);
}

std::string InputStream::place() const {
  return line_ > 0 ? fmt::format("{}:{}", path().string(), line_) : path().string();
}

void NamedInput::fail(const std::string& message) const {
  throw InputError(fmt::format("{}: {}", place(), message));
}

}  // namespace kerma
