file(GLOB sources CONFIGURE_DEPENDS *_test.c)
bramble_test(creatures SOURCES ${sources} mock_body.c LIBRARIES bramble::creatures test_main)
