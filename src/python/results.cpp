// Binds results, whose arrays Python sees without copies.
#include "python/binding.hpp"

namespace kerma::python {
namespace {

using Numbers = nb::ndarray<nb::numpy, nb::ro>;
using Values = std::variant<Numbers, std::vector<std::string>>;

// Returns texts as a list, and numbers as a read-only view that keeps the array alive.
Values values_of(std::shared_ptr<const Array> array) {
  using Owner = std::shared_ptr<const Array>;
  const Array& own = *array;
  const nb::capsule owner(new Owner(std::move(array)),
                          [](void* held) noexcept { delete static_cast<Owner*>(held); });
  const auto convert = [&]<class T>(const std::vector<T>& values) -> Values {
    if constexpr (std::is_same_v<T, std::string>) {
      return values;
    } else {
      return Numbers(values.data(), own.shape.size(), own.shape.data(), owner, nullptr, nb::dtype<T>());
    }
  };
  return std::visit(convert, own.values);
}

std::pair<Values, std::string> array_and_unit(const Result& result, const std::string& name) {
  std::shared_ptr<const Array> array;
  {
    const nb::gil_scoped_release unlocked;
    array = result.shared_array(name);
  }
  return {values_of(array), array->unit};
}

std::map<std::string, Values> columns_of(Table table) {
  std::map<std::string, Values> columns;
  for (Array& column : table.columns) {
    const std::string name = column.name;
    columns.emplace(name, values_of(std::make_shared<const Array>(std::move(column))));
  }
  return columns;
}

}  // namespace

void bind_results(nb::module_& module) {
  nb::class_<Quantity>(module, "Quantity")
      .def_ro("name", &Quantity::name)
      .def_ro("value", &Quantity::value)
      .def_ro("unit", &Quantity::unit)
      .def_ro("rel_std_error", &Quantity::rel_std_error);
  nb::class_<Result>(module, "Result")
      .def_static("load", &Result::load, WithoutGil())
      .def("save", &Result::save, WithoutGil())
      .def("array", array_and_unit)
      .def("array_names", &Result::array_names)
      .def("table",
           [](const Result& result, const std::string& name) { return columns_of(result.table(name)); })
      .def("inputs", [](const Result& result) { return columns_of(result.inputs()); })
      .def("file", &Result::file, WithoutGil())
      .def("file_names", &Result::file_names)
      .def("quantities", &Result::quantities, nb::rv_policy::copy)
      .def("notes", &Result::notes)
      .def("warnings", &Result::warnings)
      .def("protocol_yaml", &Result::protocol_yaml)
      .def("overview", &Result::overview);
}

}  // namespace kerma::python
