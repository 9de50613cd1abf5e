// Binds what goes into a run: memory files, phantoms and protocols.
#include "python/binding.hpp"

namespace kerma::python {
namespace {

using Voxels = nb::ndarray<nb::ro, nb::ndim<3>, nb::device::cpu>;

// The array is indexed [k, j, i].
MemoryFile memory_file_of(const Voxels& array, ImageView::Content content,
                          const std::array<ImageView::Vector, 3>& step_mm,
                          const std::optional<ImageView::Vector>& first_centre_mm, bool is_oriented,
                          const std::string& nifti_extension) {
  using Code = nb::dlpack::dtype_code;
  const auto code = static_cast<Code>(array.dtype().code);
  if (code != Code::UInt && code != Code::Int && code != Code::Float)
    throw InputError("the voxels must be whole or real numbers");
  ImageView view = {content,
                    array.data(),
                    code == Code::Float ? ImageView::Number::kFloat
                    : code == Code::Int ? ImageView::Number::kSigned
                                        : ImageView::Number::kUnsigned,
                    array.itemsize(),
                    {},
                    {},
                    step_mm,
                    first_centre_mm,
                    is_oriented,
                    nifti_extension};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    view.shape[axis] = array.shape(2 - axis);
    view.stride_bytes[axis] = array.stride(2 - axis) * static_cast<std::ptrdiff_t>(array.itemsize());
  }
  const nb::gil_scoped_release unlocked;
  return MemoryFile::of_image(view);
}

// Returns a view of one of the phantom's arrays, which keeps the voxels alive.
template <class T>
nb::ndarray<nb::numpy, const T> view_of(const PhantomVoxels& voxels, const std::vector<T>& values) {
  return {values.data(), {voxels.shape[2], voxels.shape[1], voxels.shape[0]}, nb::find(voxels)};
}

}  // namespace

void bind_inputs(nb::module_& module) {
  using namespace nb::literals;
  nb::enum_<ImageView::Content>(module, "Content")
      .value("labels", ImageView::Content::kLabels)
      .value("ct", ImageView::Content::kCtNumbers)
      .value("densities", ImageView::Content::kDensities);
  nb::class_<MemoryFile>(module, "MemoryFile")
      .def_static("of_text", &MemoryFile::of_text)
      .def_static("of_image", memory_file_of, "array"_a, "content"_a, "step_mm"_a, "first_centre_mm"_a.none(),
                  "is_oriented"_a, "nifti_extension"_a)
      .def_prop_ro("name", &MemoryFile::name);
  nb::class_<Phantom>(module, "Phantom")
      .def_prop_ro("digest", &Phantom::digest)
      .def_prop_ro("yaml", &Phantom::yaml)
      .def("require_unchanged_files", &Phantom::require_unchanged_files, WithoutGil())
      .def("memory_files", &Phantom::memory_files, nb::rv_policy::copy);
  nb::class_<PhantomVoxels>(module, "PhantomVoxels")
      .def_ro("voxel_mm", &PhantomVoxels::voxel_mm)
      .def_ro("first_centre_mm", &PhantomVoxels::first_centre_mm)
      .def_ro("table_csv", &PhantomVoxels::table_csv)
      .def("ids", [](const PhantomVoxels& voxels) { return view_of(voxels, voxels.ids); })
      .def("densities", [](const PhantomVoxels& voxels) {
        return voxels.densities_g_cm3.empty() ? std::nullopt
                                              : std::optional(view_of(voxels, voxels.densities_g_cm3));
      });
  nb::class_<Protocol>(module, "Protocol")
      .def_static("load", &Protocol::load)
      .def_static("parse", &Protocol::parse)
      .def("with_phantom",
           [](const Protocol& protocol, const Phantom& phantom) { return protocol.with(phantom); })
      .def("with_file", [](const Protocol& protocol, const MemoryFile& file) { return protocol.with(file); })
      .def("with_text", &Protocol::with_text)
      .def("with_setting", &Protocol::with_setting);
  module.def("material_columns", material_columns);
}

}  // namespace kerma::python
