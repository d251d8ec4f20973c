file(GLOB suites CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/examples/*/*.yaml")
clvet_add_tests(${suites} AUDIT GPU DEVICE cpu PREFIX examples/)
clvet_add_pytests(examples examples)
