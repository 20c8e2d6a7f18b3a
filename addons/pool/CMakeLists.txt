find_package(Threads REQUIRED)
bramble_addon(pool)
target_link_libraries(bramble_pool PRIVATE Threads::Threads)
