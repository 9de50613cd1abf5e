# Builds the extension module kerma._core, and lays the whole package out in the build's folder python/, from where the
# tests and mypy import it. Under pip, the rules at the end put the module into the wheel.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
execute_process(COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

# With nanobind's back end in a package of its own, one wheel serves every Python from 3.10 on.
if(SKBUILD_SABI_COMPONENT)
  set(nanobind_mode BACKEND_MODULE nanobind_backend)
endif()
file(GLOB python_sources CONFIGURE_DEPENDS src/python/*.cpp)
nanobind_add_module(kerma_core NB_SUPPRESS_WARNINGS NB_DOMAIN kerma ${nanobind_mode} ${python_sources})
target_link_libraries(kerma_core PRIVATE kerma_shared kerma_options)
set(package "${CMAKE_BINARY_DIR}/python/kerma")
set_target_properties(kerma_core PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY "${package}" UNITY_BUILD ON
                      INSTALL_RPATH "$ORIGIN/lib")

file(MAKE_DIRECTORY "${package}")
file(GLOB python_files CONFIGURE_DEPENDS src/python/kerma/*.py src/python/kerma/py.typed)
foreach(source IN LISTS python_files)
  cmake_path(GET source FILENAME name)
  file(CREATE_LINK "${source}" "${package}/${name}" SYMBOLIC)
endforeach()
nanobind_add_stub(kerma_python MODULE _core OUTPUT "${package}/_core.pyi" PYTHON_PATH "${package}" DEPENDS kerma_core)

if(SKBUILD)
  set_target_properties(kerma PROPERTIES INSTALL_RPATH "$ORIGIN/../lib")
  install(TARGETS kerma_core LIBRARY DESTINATION .)
  install(FILES "${package}/_core.pyi" DESTINATION .)
endif()
