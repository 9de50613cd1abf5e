// Reads and writes HDF5 files.
//
// A new file is built in memory. The caller then stores its bytes like those of any other output, so that the
// file appears whole or not at all. Nothing here depends on the HDF5 library's file locks, which many cluster
// file systems lack. Different threads may work on different files.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace kerma {

class Hdf5File {
 public:
  using Shape = std::vector<std::size_t>;

  // Creates an empty file in memory. Call image() to get its bytes.
  static Hdf5File create();
  // Creates a file in memory whose attributes `format` and `format_version` have these values.
  static Hdf5File create(const std::string& format, std::uint64_t version);
  // Opens a file for reading. This function and all the reading methods throw InputError if the file is
  // missing or damaged.
  static Hdf5File open(const std::filesystem::path& path);
  // Opens a file for reading, and throws InputError unless it has this format and at most this version.
  static Hdf5File open(const std::filesystem::path& path, const std::string& format, std::uint64_t version);
  // Whether the file's attribute `format` has this value.
  bool is_a(const std::string& format) const;

  // Opens for writing a file that is on disk under a temporary name (see StagedFile), so that arrays too
  // large for memory can be added to it. Failures throw RunError.
  static Hdf5File extend(const std::filesystem::path& path);
  // Writes a dataset of three dimensions, one slice at a time. `slice` is called with each index of the first
  // dimension, and returns the values of that slice.
  void write_slices(const std::string& name, const Shape& shape,
                    const std::function<std::vector<float>(std::size_t)>& slice);
  std::vector<float> read_slice(const std::string& name, std::size_t number) const;
  // Writes a dataset of one dimension, as write() would. `next_piece` is called until it has given all the
  // rows. If T is std::string, no text may have more bytes than `longest_text`.
  template <class T>
  void write_in_pieces(const std::string& name, std::size_t rows, std::size_t longest_text,
                       const std::function<std::vector<T>()>& next_piece);

  // Writes a dataset, and creates the groups in its name as needed. T is float, double, std::string or an
  // unsigned integer of 8 to 64 bits. An array of three dimensions is compressed. An empty shape makes a
  // scalar.
  template <class T>
  void write(const std::string& name, const std::vector<T>& values, const Shape& shape);
  template <class T>
  void write(const std::string& name, const std::vector<T>& values) {
    write(name, values, {values.size()});
  }
  template <class T>
  void write_scalar(const std::string& name, const T& value) {
    write(name, std::vector{value}, {});
  }
  // Writes a dataset that holds one value for each row. `field` is a member pointer or a function that picks
  // the value.
  template <class T, class Row, class Field>
  void write_column(const std::string& name, const std::vector<Row>& rows, Field field) {
    std::vector<T> values;
    values.reserve(rows.size());
    for (const Row& one : rows) values.push_back(static_cast<T>(std::invoke(field, one)));
    write(name, values);
  }
  // Returns all the values of a dataset, converted to T. A dataset of more than `most` elements is refused.
  template <class T>
  std::vector<T> read(const std::string& name, std::size_t most = std::size_t{1} << 28) const;
  template <class T>
  T scalar(const std::string& name) const {
    const std::vector<T> values = read<T>(name, 1);
    if (values.empty()) fail(name + " is empty");
    return values[0];
  }
  // Whether the file has a group or a dataset of this name. The group that would hold it must exist.
  bool has(const std::string& name) const;
  Shape shape(const std::string& name) const;
  enum class Type : std::uint8_t { kText, kInteger, kFloat, kDouble };
  Type type_of(const std::string& name) const;
  // Returns the full name of every dataset in a group, or else in the whole file.
  std::vector<std::string> datasets(const std::string& group = "") const;
  // Reads every dataset, and so throws InputError if the checksum of any is wrong.
  void verify() const;

  // These two methods write and read an attribute of the root group. T is std::uint64_t or std::string.
  template <class T>
  void set_attribute(const std::string& name, const T& value);
  template <class T>
  T attribute(const std::string& name) const;

  // Returns the bytes of the whole file, as they are to be stored on disk.
  std::string image() const;

  [[noreturn]] void fail(const std::string& message) const;

 private:
  class Handle;

  Hdf5File(std::int64_t file, std::string path);
  // Returns the result of an HDF5 call, or throws an error about the object `name` if that result is
  // negative.
  std::int64_t checked(std::int64_t status, const std::string& name) const;
  // Returns a dataset, which stays open until another is asked for. Its type, shape and values are often read
  // in turn.
  std::int64_t dataset(const std::string& name) const;

  std::string path_;  // The path is empty for a file that is being written.
  std::shared_ptr<Handle> file_;
  mutable std::string last_name_;
  mutable std::shared_ptr<Handle> last_set_;
};

}  // namespace kerma
