bramble_needs(bramble-cli)

bramble_test(import
  SOURCES harness.c btcpp_test.c blackboard_test.c nav2_test.c behavior3_test.c designer_test.c
          files_test.c cost_test.c command_test.c project_test.c traces_test.c
  LIBRARIES bramble_cli test_main test_text)
