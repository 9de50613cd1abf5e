# Lists the layers of the source, from the lowest up. A layer may include headers only from itself and from those before
# it. CMakeLists.txt makes a target of each, and check_layers.cmake checks the includes.
set(KERMA_LAYERS base model engine studies library backends cli python)

set(KERMA_base_FOLDERS src/core src/io)
set(KERMA_model_FOLDERS src/physics src/geometry src/formats src/phantom src/scanner)
set(KERMA_engine_FOLDERS src/transport src/engine src/result src/plot)
set(KERMA_studies_FOLDERS src/dose src/study)
set(KERMA_library_FOLDERS src/run src/workflow src/kerma)
set(KERMA_backends_FOLDERS gpu mpi)
set(KERMA_cli_FOLDERS src/cli)
set(KERMA_python_FOLDERS src/python)

# These public headers include none of kerma's other than each other, and belong to the base layer.
set(KERMA_BASE_PUBLIC_HEADERS src/kerma/control.hpp src/kerma/data.hpp src/kerma/errors.hpp)
