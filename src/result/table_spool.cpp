#include "result/table_spool.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "core/error.hpp"

namespace kerma {
namespace {

// A text is spooled with a NUL after it, and a number as its bytes.
template <class T>
std::vector<T> read_spooled(std::istream& stream, std::size_t count) {
  std::vector<T> values(count);
  if constexpr (std::is_same_v<T, std::string>) {
    for (std::string& text : values) std::getline(stream, text, '\0');
  } else {
    stream.read(reinterpret_cast<char*>(values.data()), static_cast<std::streamsize>(count * sizeof(T)));
  }
  if (!stream) throw RunError("a temporary file of a table cannot be read back");
  return values;
}

}  // namespace

SpoolFile::SpoolFile(std::filesystem::path path) : path_(std::move(path)), stream_(path_, std::ios::binary) {
  check();
}

void SpoolFile::check() const {
  if (!stream_) throw RunError(fmt::format("cannot write {}: {}", path_.string(), std::strerror(errno)));
}

void SpoolFile::append(std::string_view bytes) {
  stream_ << bytes;
  check();
}

const std::filesystem::path& SpoolFile::finish() {
  stream_.close();
  check();
  return path_;
}

void SpoolFile::move_to(const std::filesystem::path& path) {
  std::error_code error;
  std::filesystem::rename(finish(), path, error);
  if (error) throw RunError(fmt::format("cannot write {}: {}", path.string(), error.message()));
}

void ColumnSpool::append(const Array& rows) {
  auto column = std::ranges::find(columns_, rows.name, [](const Column& one) { return one.empty.name; });
  std::visit(
      [&]<class T>(const std::vector<T>& values) {
        if (column == columns_.end())
          column = columns_.insert(column, {{rows.name, {0}, std::vector<T>()},
                                            SpoolFile(folder_ / fmt::format("column-{}", columns_.size()))});
        KERMA_ASSERT(rows.shape.size() == 1 && rows.values.index() == column->empty.values.index());
        column->rows += values.size();
        if constexpr (std::is_same_v<T, std::string>) {
          for (const std::string& text : values) {
            const std::size_t length = std::min(text.size(), text.find('\0'));
            column->longest_text = std::max(column->longest_text, length);
            column->file.append({text.c_str(), length + 1});
          }
        } else {
          column->file.append({reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)});
        }
      },
      rows.values);
}

void ColumnSpool::write_to(Hdf5File& file) {
  constexpr std::size_t kPieceRows = 1U << 15;
  for (Column& column : columns_) {
    std::ifstream stream(column.file.finish(), std::ios::binary);
    std::size_t left = column.rows;
    std::visit(
        [&]<class T>(const std::vector<T>& /*empty*/) {
          file.write_in_pieces<T>(column.empty.name, column.rows, column.longest_text, [&] {
            const std::size_t count = std::min(left, kPieceRows);
            left -= count;
            return read_spooled<T>(stream, count);
          });
        },
        column.empty.values);
  }
}

}  // namespace kerma
