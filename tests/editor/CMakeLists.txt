bramble_test(editor SOURCES editor_test.c LIBRARIES test_main test_text bramble::editor)
