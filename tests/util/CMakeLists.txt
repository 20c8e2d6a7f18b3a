bramble_test(util SOURCES util_test.c LIBRARIES test_main)
target_include_directories(test_util PRIVATE ${PROJECT_SOURCE_DIR}/src)
