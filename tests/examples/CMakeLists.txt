file(GLOB suites CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/examples/*/*.yaml")
# Oclgrind has no sub-groups.
set(softmax "${PROJECT_SOURCE_DIR}/examples/softmax/softmax.yaml")
list(REMOVE_ITEM suites "${softmax}")
clvet_add_tests(${suites} AUDIT GPU DEVICE cpu PREFIX examples/)
clvet_add_tests(${softmax} GPU DEVICE cpu PREFIX examples/)
clvet_add_pytests(examples examples)
