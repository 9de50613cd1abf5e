// Reads a file once from its start, as bytes or as text, without holding all of it in memory. A gzipped file
// is decompressed on the way. Phantoms and meshes are read like this, since they may be very large.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace kerma {

// A NamedInput is something that is being read, and that an error message can name.
class NamedInput {
 public:
  explicit NamedInput(std::filesystem::path path) : path_(std::move(path)) {}
  virtual ~NamedInput() = default;

  const std::filesystem::path& path() const { return path_; }
  // Returns the path for a message, followed by the current line if a file is being read as text.
  virtual std::string place() const { return path_.string(); }
  // Throws an InputError whose message starts with place().
  [[noreturn]] void fail(const std::string& message) const;

 private:
  std::filesystem::path path_;
};

class InputStream : public NamedInput {
 public:
  // This is the most bytes that peek() and take() can return. It also limits the length of a line, of a word
  // and of a run of blanks.
  static constexpr std::size_t kWindow = std::size_t{1} << 20;

  explicit InputStream(std::filesystem::path path);
  InputStream(const InputStream&) = delete;
  InputStream& operator=(const InputStream&) = delete;
  ~InputStream() override;

  // Returns the number of bytes consumed so far, counted after decompression and decoding.
  std::uint64_t position() const { return position_; }

  // These two methods return the next `bytes`, or fewer at the end of the file. Only take() consumes them.
  // Every view that this class returns is valid only until the next call that reads.
  std::string_view peek(std::size_t bytes);
  std::string_view take(std::size_t bytes);
  // These two methods consume exactly `bytes`. If the file ends first, they throw an InputError that says it
  // is truncated within `what`.
  std::string read(std::size_t bytes, const std::string& what);
  void skip(std::uint64_t bytes, const std::string& what);
  // Throws InputError unless the file is large enough that it might hold so many more bytes. Call this before
  // allocating memory for a size that the file claims.
  void require(std::uint64_t bytes, const std::string& what) const;
  // Declares that the rest of the file is compressed with zlib, as the voxels after a MetaImage header may
  // be.
  void start_inflating();

  // Declares that the file is text. Call this before anything is consumed. A byte-order mark is skipped, and
  // UTF-16 is converted to UTF-8. Any other file's bytes are left as they are, since binary data may follow a
  // text header, so pass each name that is read through printable().
  void start_text();
  // Returns the next line without its line end, which may be LF, CRLF or CR. Returns nothing at the end of
  // the file.
  std::optional<std::string_view> line();
  // Returns the next run of characters between blanks or line ends. The result is empty at the end of the
  // file.
  std::string_view word();
  // Marks the end of a text header, so that the binary data after it are not searched for decimal marks.
  void end_text();
  // Returns the value of a word of this file, which may have a decimal point or a decimal comma. Throws
  // InputError if the word is not a number, saying that `what` was expected. It also throws if the word has
  // two possible values, as 1,024 has, and the file's other numbers do not show which is meant.
  double number(std::string_view word, const char* what);
  // Returns the value of a word that must be a whole number from `low` to `high`.
  std::uint32_t count(std::string_view word, std::uint32_t low, std::uint32_t high, const char* what) const;

  std::string place() const final;

 private:
  struct Source;

  bool refill();
  void survey_decimal_marks();

  std::unique_ptr<Source> source_;
  std::string buffer_;
  // This is the index in `buffer_` of the first byte that has not been consumed.
  std::size_t next_ = 0;
  // `max_size_` is the most bytes that the file could hold once it is decompressed.
  std::uint64_t position_ = 0, max_size_ = 0;
  // These are the number of line ends consumed, and the line on which the last line or word began.
  std::uint64_t line_ends_ = 0, line_ = 0;
};

}  // namespace kerma
