find_package(Threads REQUIRED)
bramble_test(pool SOURCES pool_test.c LIBRARIES test_main bramble::pool Threads::Threads)
# A lost wake-up shows as a hang.
set_tests_properties(pool PROPERTIES LABELS threads TIMEOUT 120)
